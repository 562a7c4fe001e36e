package links_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/links"
)

func TestResolve(t *testing.T) {
	resolver := links.NewResolver([]string{
		"Note.md", "a/Note.md", "a/b/Twin.md", "cc/Twin.md", "a/pic.png", "a/v1.2.md", "a/Cafe\u0301\u00a0noir.md", "x.js", "x.js.md",
	})
	for _, tt := range []struct{ target, source, want string }{
		{"", "a/Note.md", "a/Note.md"},
		{"note", "a/b/Twin.md", "Note.md"},
		{"A/NOTE.MD", "Note.md", "a/Note.md"},
		{"./Note", "a/s.md", "a/Note.md"},
		{"../Note.md", "a/b/s.md", "a/Note.md"},
		{"../../../Note", "a/s.md", "Note.md"},
		{"Twin", "a/s.md", "a/b/Twin.md"},
		{"Twin", "z/s.md", "cc/Twin.md"},
		{"b/Twin", "z/s.md", "a/b/Twin.md"},
		{"c/Twin", "z/s.md", "cc/Twin.md"},
		{"/cc/Twin", "a/s.md", "cc/Twin.md"},
		{"/Twin", "a/s.md", ""},
		{"z/Twin", "a/s.md", ""},
		{"pic.png", "s.md", "a/pic.png"},
		{"pic", "s.md", ""},
		{"a", "s.md", ""},
		{"a/", "s.md", ""},
		{"v1.2", "s.md", "a/v1.2.md"},
		{"café noir", "s.md", "a/Cafe\u0301\u00a0noir.md"},
		{"x.js", "s.md", "x.js"},
	} {
		if got, ok := resolver.Resolve(tt.target, tt.source); got != tt.want || ok != (tt.want != "") {
			t.Errorf("[[%s]] in %s: got %q, want %q", tt.target, tt.source, got, tt.want)
		}
	}
}

func TestToOpensTheNoteFromAnywhere(t *testing.T) {
	somePath := rapid.StringMatching(`([abA]{1,2}/){0,2}[abA]{1,2}(\.js|\.md|\.2)?(\.md|\.js)`)
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfNDistinct(somePath, 1, 30, links.Fold).Draw(t, "paths")
		resolver := links.NewResolver(paths)
		meant, source := paths[0], somePath.Draw(t, "source")
		link, _ := links.ParseOne("[[" + resolver.To(meant) + "]]")
		if got, _ := resolver.Resolve(link.Target, source); got != meant {
			t.Fatalf("[[%s]] opens %q, not %q", link.Target, got, meant)
		}
	})
}
