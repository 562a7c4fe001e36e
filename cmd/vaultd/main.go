// Command vaultd files dropped lessons in an Obsidian vault.
package main

import (
	"os"

	"github.com/vaultd/vaultd/pkg/daemoncli"
)

func main() { os.Exit(daemoncli.Vaultd()) }
