package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/config"
)

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	files := []string{"", string(config.Example()), "model = \"old\" # mine\r\nkeep_alive = -1\r\n[layout] # mine\r\nfolders = [\r\n 'a',\r\n]\r\n"}
	rapid.Check(t, func(t *rapid.T) {
		before, value := rapid.SampledFrom(files).Draw(t, "file"), rapid.String().Draw(t, "value")
		settings := []config.Setting{
			{Key: "model", Value: value},
			{Table: "layout", Key: "folders", Value: []string{"b", "c"}},
			{Table: "glosses", Key: value, Value: value},
		}
		after := config.Apply([]byte(before), settings...)
		cfg, err := config.Parse(path, after, "outbox")
		if err != nil || cfg.Model != value || cfg.Glosses[value] != value || len(cfg.Layout.Folders) != 2 ||
			strings.Count(string(after), "# mine") != strings.Count(before, "# mine") {
			t.Fatalf("%v:\n%s", err, after)
		}
		if again := config.Apply(after, settings...); string(again) != string(after) {
			t.Fatalf("a second edit changed it:\n%s", again)
		}
	})
}

func TestBadValuesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"max_wrong = 5":               "max_wrong",
		`draft = "short"`:             "keep, rewrite",
		`rescan = "soon"`:             "rescan",
		`vault = "C:\Users\me"`:       "single quotes",
		`vault = "D:\notes"`:          "single quotes",
		"[layout]\nlessons = '../up'": "inside the vault",
		"[layout]\nmodel = 'x'":       `did you mean "model"`,
	} {
		if _, err := config.Parse("config.toml", []byte(text), "outbox"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
