// Package config reads and edits vaultd's settings, and says where its files live.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

// Builtin is the model name that runs the pipeline without Ollama.
const Builtin = "builtin"

// Values of Config.Draft, Config.Links and Layout.Language.
const (
	DraftKeep    = "keep"
	DraftRewrite = "rewrite"

	LinksFiled = "filed"
	LinksAuto  = "auto"
	LinksOff   = "off"

	English = "en"
	French  = "fr"
)

// Config holds every setting. The help tags become the example file and the manual.
type Config struct {
	// Path is the file that was read, or that init would write.
	Path string `toml:"-"`

	Vault        string   `toml:"vault" help:"The Obsidian vault. Unset: $OBSIDIAN_VAULT."`
	Outbox       string   `toml:"outbox" help:"Where drops arrive. Unset: ~/.claude/obsidian-outbox."`
	DataDir      string   `toml:"data_dir" help:"The journal, caches and logs. Keep it out of synced folders. Unset: a folder per vault in your data folder."`
	Model        string   `toml:"model" help:"An installed Ollama model, or \"builtin\" to file without one."`
	EmbedModel   string   `toml:"embed_model" help:"An Ollama embedding model that helps filing, search and links. Unset: none."`
	OllamaHost   string   `toml:"ollama_host" help:"The Ollama server; drops are sent there. Unset: $OLLAMA_HOST, else 127.0.0.1:11434."`
	NumCtx       int      `toml:"num_ctx" help:"The model's window in tokens. 0 uses an already loaded model as it is."`
	KeepAlive    Duration `toml:"keep_alive" help:"How long Ollama keeps the model loaded after a call. Negative: until paused."`
	ModelTimeout Duration `toml:"model_timeout" help:"The longest wait for one model call."`
	MaxWrong     float64  `toml:"max_wrong" help:"The dial: the share of unattended filings that may be wrong. Lower parks more."`
	Draft        string   `toml:"draft" help:"\"keep\" files the drop's own words. \"rewrite\" has the model write five sections and folds the original beneath."`
	Links        string   `toml:"links" help:"Where related notes are linked unasked: \"filed\" (notes that vaultd filed; others are proposed), \"auto\" (any note) or \"off\"."`
	IdleAfter    Duration `toml:"idle_after" help:"The quiet time after which deferred work starts."`
	IdleBudget   Duration `toml:"idle_budget" help:"The most time spent on deferred work in any hour."`
	Rescan       Duration `toml:"rescan" help:"How often raw/ is listed in case an event was lost."`

	Layout   Layout   `toml:"layout"`
	Graphify Graphify `toml:"graphify"`
	Hook     Hook     `toml:"hook"`

	Glosses      map[string]string `toml:"glosses" help:"One line on what belongs in a folder, by its name or path: git = \"Version control\"."`
	Repositories map[string]string `toml:"repositories" help:"Repositories and the projects they are tied to, kept by vaultctl graph project: \"/src/atlas\" = \"Atlas\"."`
}

// Layout says which folders of the vault are vaultd's business. Paths are
// relative to the vault, with forward slashes.
type Layout struct {
	Language   string   `toml:"language" help:"The language of properties and headings: \"en\" or \"fr\"."`
	Lessons    string   `toml:"lessons" help:"The folder whose subfolders take reusable lessons. Unset in a flat vault."`
	Folders    []string `toml:"folders" help:"More destinations, with their subfolders. A flat vault lists all of its own here."`
	Projects   string   `toml:"projects" help:"The folder that holds one folder per project, grouped or not."`
	Exclude    []string `toml:"exclude" help:"Folders or notes that are never filed into, searched, linked or shown."`
	AlsoSearch []string `toml:"also_search" help:"Folders that are searched, linked and shown to agents although nothing is filed there."`
}

// Graphify configures the program that maps project repositories.
type Graphify struct {
	Command string   `toml:"command" help:"The absolute path of graphify, recorded by vaultctl graph project add."`
	Timeout Duration `toml:"timeout" help:"The longest run of graphify update."`
}

// Hook configures the guard that agents' hooks apply.
type Hook struct {
	Exempt []string `toml:"exempt" help:"Agent types that the guard lets through."`
}

// Default returns the settings of an empty file.
func Default() Config {
	return Config{
		KeepAlive:    Duration(-time.Second),
		ModelTimeout: Duration(5 * time.Minute),
		MaxWrong:     0.05,
		Draft:        DraftKeep,
		Links:        LinksFiled,
		IdleAfter:    Duration(30 * time.Second),
		IdleBudget:   Duration(10 * time.Minute),
		Rescan:       Duration(10 * time.Second),
		Layout:       Layout{Language: English},
		Graphify:     Graphify{Timeout: Duration(5 * time.Minute)},
	}
}

// UsesModel reports whether a language model takes part in filing.
func (c Config) UsesModel() bool { return c.Model != Builtin && c.Model != "" }

// Complete reports what init has yet to set. Dropping needs none of it.
func (c Config) Complete() error {
	if c.Vault == "" || c.Model == "" {
		return fmt.Errorf("vaultd is not set up: %s does not name both a vault and a model; run: vaultctl init", c.Path)
	}
	return nil
}

func (c Config) validate() error {
	problems := []error{
		oneOf("draft", c.Draft, DraftKeep, DraftRewrite),
		oneOf("links", c.Links, LinksFiled, LinksAuto, LinksOff),
		oneOf("layout.language", c.Layout.Language, English, French),
		require(c.MaxWrong > 0 && c.MaxWrong <= 0.5, "max_wrong is a share above 0 and at most 0.5, such as 0.05 for 5%"),
		require(c.NumCtx == 0 || c.NumCtx >= 512, "num_ctx is 0 or at least 512"),
		require(c.ModelTimeout > 0, `model_timeout must be positive, such as "5m"`),
		require(c.Rescan > 0, `rescan must be positive, such as "10s"`),
		require(c.Graphify.Timeout > 0, `graphify.timeout must be positive, such as "5m"`),
		require(c.IdleAfter >= 0 && c.IdleBudget >= 0, "idle_after and idle_budget cannot be negative"),
		require(c.Draft != DraftRewrite || c.Model != Builtin, `draft = "rewrite" needs a model; set draft = "keep" or choose one`),
	}
	layout := c.Layout
	for _, folder := range slices.Concat([]string{layout.Lessons, layout.Projects}, layout.Folders, layout.Exclude, layout.AlsoSearch) {
		problems = append(problems, require(folder == "" || fs.ValidPath(folder),
			fmt.Sprintf("layout: %q must be a path inside the vault, such as \"Resources\"", folder)))
	}
	return errors.Join(problems...)
}

func oneOf(key, value string, allowed ...string) error {
	return require(slices.Contains(allowed, value), fmt.Sprintf("%s is %q; use one of: %s", key, value, strings.Join(allowed, ", ")))
}

func require(holds bool, rule string) error {
	if holds {
		return nil
	}
	return errors.New(rule)
}
