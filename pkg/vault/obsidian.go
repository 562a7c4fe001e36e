package vault

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/plain"
)

// obsidianSettings is what the vault's own settings say to leave alone.
type obsidianSettings struct {
	prefixes []string // folded
	patterns []*regexp.Regexp
}

func (s obsidianSettings) ignores(rel string) bool {
	folded := Fold(rel)
	return slices.ContainsFunc(s.prefixes, func(prefix string) bool { return strings.HasPrefix(folded, prefix) }) ||
		slices.ContainsFunc(s.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(rel) })
}

func (v *Vault) readObsidianSettings() obsidianSettings {
	var settings obsidianSettings
	for _, file := range []string{"app.json", "daily-notes.json", "templates.json", "plugins/templater-obsidian/data.json"} {
		var keys struct {
			Filters     []string `json:"userIgnoreFilters"`
			Attachments string   `json:"attachmentFolderPath"`
			Folder      string   `json:"folder"`
			Templates   string   `json:"templates_folder"`
		}
		readJSON(v.fsys, v.Abs(".obsidian/"+file), &keys)
		// Attachments may share a root with lessons; diaries may not.
		if within(Fold(v.layout.Lessons), strings.Trim(keys.Attachments, "/")) {
			keys.Attachments = ""
		}
		if folder := strings.Trim(cmp.Or(keys.Attachments, keys.Folder, keys.Templates), "/"); folder != "" {
			settings.prefixes = append(settings.prefixes, Fold(folder)+"/")
		}
		for _, filter := range keys.Filters {
			if len(filter) > 2 && filter[0] == '/' && strings.HasSuffix(filter, "/") {
				if pattern, err := regexp.Compile("(?i)" + filter[1:len(filter)-1]); err == nil {
					settings.patterns = append(settings.patterns, pattern)
				}
			} else if filter != "" {
				settings.prefixes = append(settings.prefixes, Fold(filter))
			}
		}
	}
	return settings
}

// Plugins says which of the plugins that run text found in notes are enabled.
type Plugins struct {
	Templater bool
	Dataview  bool
}

// Plugins reads the vault's plugin list as it is now.
func (v *Vault) Plugins() Plugins {
	var enabled []string
	readJSON(v.fsys, v.Abs(".obsidian/community-plugins.json"), &enabled)
	return Plugins{
		Templater: slices.Contains(enabled, "templater-obsidian"),
		Dataview:  slices.Contains(enabled, "dataview"),
	}
}

// Known returns the existing vaults that Obsidian has opened for this user.
func Known() []string {
	configDir, _ := os.UserConfigDir()
	home, _ := os.UserHomeDir()
	var paths []string
	for _, dir := range []string{
		configDir,
		filepath.Join(home, ".var", "app", "md.obsidian.Obsidian", "config"),
		filepath.Join(home, "snap", "obsidian", "current", ".config"),
	} {
		var list struct {
			Vaults map[string]struct {
				Path string `json:"path"`
			} `json:"vaults"`
		}
		readJSON(durable.OS, filepath.Join(dir, "obsidian", "obsidian.json"), &list)
		for _, known := range list.Vaults {
			if info, err := os.Stat(known.Path); err == nil && info.IsDir() {
				paths = append(paths, known.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// readJSON leaves settings unset when their file is missing or broken, as Obsidian does.
func readJSON(fsys durable.FS, name string, settings any) {
	if content, err := durable.ReadFile(fsys, name, MaxNoteSize); err == nil {
		content, _ = plain.Decode(content)
		_ = json.Unmarshal(content, settings)
	}
}

// Exclusions describes what Obsidian's settings exclude as of now. A Vault reads
// them once, so its owner makes a new one when this changes.
func (v *Vault) Exclusions() string {
	settings := v.readObsidianSettings()
	return fmt.Sprint(settings.prefixes, settings.patterns)
}
