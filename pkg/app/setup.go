package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/vaultd/vaultd/configs"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/journal"
	"github.com/vaultd/vaultd/pkg/ledger"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/vault"
)

// BaseFile is where init puts the Obsidian Base.
const BaseFile = "vaultd.base"

// Setup is a config in the making. Nothing is written until Save.
type Setup struct {
	config.Config
	// Topics are folders to create for lessons; Base asks for the Obsidian Base.
	Topics []string
	Base   bool

	text []byte
}

// BeginSetup starts from the config in force, if there is one.
func BeginSetup(flags config.Flags) (*Setup, error) {
	cfg, err := config.Load(flags)
	if err != nil {
		return nil, err
	}
	text, err := config.Read(cfg.Path)
	if len(text) == 0 {
		text = config.Example()
	}
	cfg.OllamaHost = cmp.Or(os.Getenv("OLLAMA_HOST"), cfg.OllamaHost)
	return &Setup{Config: cfg, text: text}, err
}

// UseVault names the vault. It keeps the layout of a vault that is already set
// up or has only moved, and otherwise detects one and reports that it did.
func (s *Setup) UseVault(dir string) (detected bool, err error) {
	if dir, err = config.Abs(dir, ""); err != nil {
		return false, err
	}
	now, err := os.Stat(dir)
	if err != nil || !now.IsDir() {
		return false, fmt.Errorf("there is no folder at %s; check the path, or create the folder first", dir)
	}
	was, err := os.Stat(s.Vault)
	same := err == nil && os.SameFile(was, now)
	moved := s.Vault != "" && errors.Is(err, fs.ErrNotExist)
	if s.Vault = dir; !same && !moved {
		if s.DataDir, err = config.DefaultDataDir(dir); err != nil {
			return false, err
		}
	} else if s.Layout.Lessons != "" || len(s.Layout.Folders) > 0 {
		return false, nil
	}
	s.Layout, err = vault.New(durable.OS, config.Config{Vault: dir}).Detect()
	return true, err
}

// Save writes the config and makes the folders, then returns the App that they form.
func (s *Setup) Save(ctx context.Context) (*App, error) {
	if s.Layout.Lessons == "" && (len(s.Layout.Folders) == 0 || len(s.Topics) > 0) {
		s.Layout.Lessons = "Lessons"
	}
	text := config.Apply(s.text, s.settings()...)
	cfg, err := config.Parse(s.Path, text, "")
	if err != nil {
		return nil, err
	}
	if _, err := llm.New(cfg); err != nil {
		return nil, err
	}
	a := New(cfg)
	record, err := s.firstFiles(a.Vault)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(config.Save(s.Path, text), a.Outbox.Prepare()); err != nil {
		return nil, err
	}
	// An empty folder counts as an unmounted vault until it holds something.
	if cfg.Layout.Lessons != "" {
		if err := durable.MkdirAll(durable.OS, a.Vault.Abs(cfg.Layout.Lessons), durable.SharedDir); err != nil {
			return nil, err
		}
	}
	if !record.HasEffects() {
		return a, durable.MkdirAll(durable.OS, cfg.DataDir, durable.PrivateDir)
	}
	return a, a.ledger.Do(ctx, func(tx *ledger.Tx) error { return tx.Commit(record) })
}

func (s *Setup) firstFiles(v *vault.Vault) (journal.Record, error) {
	record := journal.Record{Action: journal.Setup, By: journal.ByPerson}
	for _, topic := range s.Topics {
		folder, err := v.Resolve(s.Layout.Lessons + "/" + topic)
		if err != nil {
			return record, err
		}
		record.Folders = append(record.Folders, folder)
	}
	if _, err := v.Stat(BaseFile); s.Base && err != nil {
		record.Edits = []vault.Edit{vault.NewEdit(BaseFile, nil, vault.Hunk{Inserted: vault.Text(configs.Base)})}
	}
	return record, nil
}

func (s *Setup) settings() []config.Setting {
	settings := []config.Setting{
		{Key: "vault", Value: s.Vault},
		{Key: "outbox", Value: s.Outbox},
		{Key: "data_dir", Value: s.DataDir},
		{Key: "model", Value: s.Model},
		{Key: "embed_model", Value: s.EmbedModel},
		{Key: "ollama_host", Value: s.OllamaHost},
		{Key: "draft", Value: s.Draft},
		{Table: "layout", Key: "language", Value: s.Layout.Language},
		{Table: "layout", Key: "lessons", Value: s.Layout.Lessons},
		{Table: "layout", Key: "folders", Value: s.Layout.Folders},
		{Table: "layout", Key: "projects", Value: s.Layout.Projects},
	}
	for i, setting := range settings {
		if folders, isList := setting.Value.([]string); setting.Value == "" || (isList && len(folders) == 0) {
			settings[i].Value = nil
		}
	}
	return settings
}
