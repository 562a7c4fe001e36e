// Package configs embeds the files that init offers to copy into a vault.
package configs

import _ "embed"

// Base is an Obsidian Base that lists recent filings.
//
//go:embed vaultd.base
var Base []byte
