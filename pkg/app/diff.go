package app

import (
	"strings"

	"github.com/vaultd/vaultd/pkg/vault"
)

// Diff shows edits that have yet to be made as a unified diff, without secrets.
func (a *App) Diff(edits []vault.Edit) (string, error) {
	var diff strings.Builder
	for _, edit := range edits {
		old, err := a.Vault.Load(edit.Path)
		if err != nil {
			return "", err
		}
		if vault.Hash(old) != edit.Before {
			return "", vault.ErrConflict
		}
		diff.WriteString(diffOf(edit, old))
	}
	return diff.String(), nil
}
