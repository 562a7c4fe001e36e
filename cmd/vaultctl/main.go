// Command vaultctl drops, reviews and finds the lessons that vaultd files.
package main

import (
	"os"

	"github.com/vaultd/vaultd/pkg/cli"
)

func main() { os.Exit(cli.Vaultctl()) }
