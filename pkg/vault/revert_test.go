package vault

import (
	"bytes"
	"errors"
	"testing"
)

// FuzzRevert holds that an untouched edit is inverted exactly, and that on any
// other note Revert either refuses or removes no line that is not the edit's.
func FuzzRevert(f *testing.F) {
	f.Add([]byte("# Log\n"), "\n## Day\n", "\n### Entry\n\nText.\n", []byte("# Log\r\n\r\n## Day\r\n### Entry\r\nMine.\r\nText."))
	f.Add([]byte(nil), "", "---\ntags:\n  - a\n---\n# Title\n", []byte("\ufeff---\ntags: [a]\nmine: 1\n---\n# Title"))
	f.Add([]byte("```\ncode"), "\n```\n", "\n\xff [[a|b]]\n", []byte("```\ncode\n```\n\n\xff [[A.md|b]]\n```"))
	f.Fuzz(func(t *testing.T, old []byte, scaffold, text string, later []byte) {
		if len(old) == 0 {
			old = nil
		}
		edit := NewEdit("a.md", old, Hunk{At: len(old), Inserted: Text(scaffold), Scaffold: true}, Hunk{At: len(old), Inserted: Text(text)})
		if got, _, err := edit.Revert(edit.Result(old), nil); err != nil || Hash(got) != Hash(old) {
			t.Fatalf("the inverse is %q, %v", got, err)
		}
		const mine = "\nA person's own 7f3a line\n"
		if bytes.Contains([]byte(scaffold+text), []byte("7f3a")) {
			return
		}
		later = append(append([]byte{}, later...), mine...)
		got, _, err := edit.Revert(later, nil)
		if !errors.Is(err, ErrChanged) && !bytes.Contains(got, bytes.TrimSpace([]byte(mine))) {
			t.Fatalf("got %q, %v", got, err)
		}
		if rewrite := NewRewrite("a.md", later, got); err == nil && !bytes.Equal(rewrite.Result(later), got) {
			t.Fatalf("rewriting gives %q, not %q", rewrite.Result(later), got)
		}
	})
}
