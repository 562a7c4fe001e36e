// Package daemoncli is the command line of vaultd.
package daemoncli

import (
	"context"

	"github.com/vaultd/vaultd/pkg/console"
)

// Vaultd runs vaultd and returns its exit code.
func Vaultd() int {
	root, _ := console.NewRoot("vaultd")
	return console.Execute(context.Background(), root)
}
