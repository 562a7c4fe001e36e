// Package realpath finds where a write to a path would land.
package realpath

import (
	"os"
	"path/filepath"
)

// maxLinks ends a cycle of links.
const maxLinks = 32

// Of follows the links in an absolute path. Unlike filepath.EvalSymlinks it accepts a
// path that does not exist yet, and follows dangling links and Windows junctions.
func Of(path string) string {
	links := maxLinks
	return follow(filepath.Clean(path), &links)
}

func follow(path string, linksLeft *int) string {
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	parent = follow(parent, linksLeft)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	*linksLeft--
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return follow(filepath.Clean(target), linksLeft)
}
