package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/console"
	"github.com/vaultd/vaultd/pkg/plain"
	"github.com/vaultd/vaultd/pkg/vault"
)

type setupReport struct {
	Config       string              `json:"config"`
	Vault        string              `json:"vault"`
	Outbox       string              `json:"outbox"`
	Model        string              `json:"model"`
	Layout       string              `json:"layout"`
	Destinations []vault.Destination `json:"destinations"`
	Projects     []vault.Project     `json:"projects"`
	Warnings     []app.Check         `json:"warnings"`
}

func reportSetup(ctx context.Context, e *console.Env, a *app.App) error {
	cfg := a.Config
	destinations, err := a.Vault.Destinations()
	projects, projectsErr := a.Vault.Projects()
	if err := errors.Join(err, projectsErr); err != nil {
		return err
	}
	report := setupReport{
		Config: cfg.Path, Vault: cfg.Vault, Outbox: cfg.Outbox, Model: cfg.Model, Layout: "flat",
		Destinations: append([]vault.Destination{}, destinations...), Projects: append([]vault.Project{}, projects...),
		Warnings: a.SetupProblems(ctx),
	}
	if cfg.Layout.Lessons != "" {
		report.Layout = a.Vault.Words().Language + ", lessons under " + cfg.Layout.Lessons
	}
	return e.Report(report, func(w io.Writer) {
		names := make([]string, len(destinations))
		for i, destination := range destinations {
			names[i] = destination.Name
		}
		fmt.Fprintf(w, "Config    %s\nVault     %s (%s)\n", cfg.Path, cfg.Vault, report.Layout)
		fmt.Fprintf(w, "Folders   %d  %s\n", len(names), plain.Clip(strings.Join(names, ", "), 400))
		fmt.Fprintf(w, "Projects  %d under %s\nModel     %s\nOutbox    %s\n", len(projects), cfg.Layout.Projects, cfg.Model, cfg.Outbox)
		if cfg.Layout.Lessons == "" {
			fmt.Fprintln(w, "\nOnly these folders and the projects are filed into and shown to agents. To change that,\nedit folders under [layout] in the config.")
		}
		if cfg.Layout.Language == config.French && !console.Interactive() {
			fmt.Fprintf(w, "\n%s\nThe config has draft = %q.\n", draftModes, cfg.Draft)
		}
		if len(report.Warnings) > 0 {
			fmt.Fprintln(w)
			printChecks(w, report.Warnings)
		}
		fmt.Fprintln(w, "\nNext: run vaultd, or keep it running with: vaultd service install")
		if _, err := a.Vault.Stat(app.BaseFile); err != nil {
			fmt.Fprintln(w, "For an Obsidian Base of recent filings: vaultctl init --base")
		}
	})
}
