package console

import "github.com/vaultd/vaultd/pkg/config"

// Options spells this run's config and outbox for a program that is started later,
// with another working folder and another environment.
func (e *Env) Options(cfg config.Config) []string {
	options := []string{"--config", cfg.Path}
	if e.Flags.Outbox != "" {
		options = append(options, "--outbox", cfg.Outbox)
	}
	return options
}
