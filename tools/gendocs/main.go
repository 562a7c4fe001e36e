// Command gendocs writes the pages that are made from the code. Run it from the
// repository's root; its test fails while they are out of date.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaultd/vaultd/pkg/cli"
	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/daemoncli"
)

const notice = "<!-- Made from the code by `make docs`. -->\n\n"

func main() {
	for name, content := range pages() {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

func pages() map[string]string {
	return map[string]string{
		"configs/config.example.toml": string(config.Example()),
		"docs/configuration.md":       configuration(),
		"docs/commands.md":            commands(),
	}
}

func configuration() string {
	var page strings.Builder
	page.WriteString(notice + `# Configuration

The config is the TOML file named by ` + "`--config` or `VAULTD_CONFIG`, else `vaultd/config.toml`" + ` in your
config folder. ` + "`vaultctl init`" + ` writes it, and a running daemon picks up changes. A key in the file wins
over the environment. Relative paths start at the file's folder. An unknown key is an error.

| Key | Default | Meaning |
|---|---|---|
`)
	for _, key := range config.Keys() {
		value := ""
		if key.Name != "" {
			value = "`" + key.Default + "`"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", key.Dotted(), value, key.Help)
	}
	return page.String()
}

func commands() string {
	var page strings.Builder
	vaultctl := cli.NewVaultctl()
	page.WriteString(notice + "# Commands\n\nThe exit code is 0 on success, 1 on failure and 130 when interrupted. With `--json`, an error is\n" +
		"`{\"error\": ...}` on standard error. Every command takes:\n\n```text\n" + vaultctl.PersistentFlags().FlagUsages() + "```\n")
	describe(&page, daemoncli.NewVaultd())
	describe(&page, vaultctl)
	return page.String()
}

func describe(page *strings.Builder, command *cobra.Command) {
	if command.Runnable() {
		about := command.Long
		if about == "" {
			about = command.Short + "."
		}
		fmt.Fprintf(page, "\n## `%s`\n\n%s\n\n```text\n%s\n", strings.TrimSuffix(command.UseLine(), " [flags]"), about, command.Example)
		if flags := command.LocalNonPersistentFlags().FlagUsages(); flags != "" {
			page.WriteString("\n" + flags)
		}
		page.WriteString("```\n")
	}
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			describe(page, child)
		}
	}
}
