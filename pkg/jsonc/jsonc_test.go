package jsonc_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/jsonc"
)

func TestSetFollowsTheLayoutOfTheFile(t *testing.T) {
	cases := map[string]struct{ before, after string }{
		"blank": {"", "{\n  \"a\": [\n    1\n  ]\n}\n"},
		"tabs and CRLF": {
			"{\r\n\t\"z\": 0\r\n}",
			"{\r\n\t\"z\": 0,\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}",
		},
		"a comment stays beside its value": {
			"{\n  \"a\": [\n    0 // zero\n  ]\n}",
			"{\n  \"a\": [\n    0, // zero\n    1\n  ]\n}",
		},
		"trailing commas": {"{\n  \"a\": [\n    0,\n  ],\n}", "{\n  \"a\": [\n    0,\n    1,\n  ],\n}"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			document, err := jsonc.Parse(c.before)
			if err != nil {
				t.Fatal(err)
			}
			if err := document.Set("/a/-", 1); err != nil || document.String() != c.after {
				t.Errorf("got %q, %v; want %q", document, err, c.after)
			}
		})
	}
}

func TestSetRefusesAValueOfAnotherKind(t *testing.T) {
	for _, text := range []string{`{"a": 1}`, `{"a": {}}`, `{"a": null}`} {
		document, _ := jsonc.Parse(text)
		if err := document.Set("/a/-", 1); err == nil || document.String() != text {
			t.Errorf("appending to %s gave %s, %v", text, document, err)
		}
	}
}

func TestEditsKeepEveryCommentAndOtherValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		comments := 0
		gap := func() string {
			shape := rapid.SampledFrom([]string{"", " ", "\n  ", " // note\n", "\r\n// note\r\n", "/* note */"}).Draw(t, "gap")
			comments += strings.Count(shape, "note")
			return shape
		}
		want := map[string]int{}
		var members []string
		for i := range rapid.IntRange(0, 4).Draw(t, "members") {
			want[fmt.Sprint("k", i)] = i
			members = append(members, fmt.Sprintf(`%s"k%d": %d%s`, gap(), i, i, gap()))
		}
		text := strings.Join(members, ",")
		if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			text += ","
		}
		text = "{" + text + gap() + "}"

		for range rapid.IntRange(1, 5).Draw(t, "edits") {
			document, err := jsonc.Parse(text)
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			key := fmt.Sprint("k", rapid.IntRange(0, 5).Draw(t, "key"))
			if rapid.Bool().Draw(t, "remove") {
				delete(want, key)
				document.Remove("/" + key)
			} else if want[key] = 9; document.Set("/"+key, 9) != nil {
				t.Fatalf("cannot set %s in %q", key, text)
			}
			text = document.String()
		}

		document, err := jsonc.Parse(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var got map[string]int
		if err := document.Decode("", &got); err != nil || !maps.Equal(got, want) || strings.Count(text, "note") != comments {
			t.Fatalf("%q holds %v, %v; want %v and %d comments", text, got, err, want, comments)
		}
	})
}
