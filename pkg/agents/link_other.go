//go:build !windows

package agents

import "os"

func linkFolder(target, link string) error { return os.Symlink(target, link) }
