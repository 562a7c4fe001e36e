package classify

import (
	"slices"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/terms"
)

// spellings lists names for one thing, as code fences and authors abbreviate them.
const spellings = `javascript js ecmascript mjs, typescript ts tsx, python py python3, ruby rb, go golang,
	rust rs, kotlin kt, haskell hs, clojure clj, elixir exs, erlang erl, perl pl, julia jl, c# csharp,
	c++ cpp cxx, f# fsharp, objectivec objc, powershell pwsh ps1, shell sh, latex tex, markdown md, yaml yml,
	postgres postgresql psql pg, mongodb mongo, sqlite sqlite3, kubernetes k8s kubectl, terraform tf hcl,
	react reactjs jsx, vue vuejs, node nodejs, mac macos osx, vim viml vimscript, neovim nvim,
	emacs elisp, homebrew brew, github gh, vscode visualstudiocode, regex regexp, database db, dotnet netcore`

// wellKnown lists widely used technologies. A drop that names one for which the
// vault has no folder, and which its notes seldom name, probably fits no folder.
const wellKnown = `javascript typescript python ruby go rust java kotlin scala swift dart php perl lua haskell
	ocaml clojure elixir erlang julia matlab fortran zig c# c++ f# objectivec powershell latex css sass
	postgres mysql mariadb sqlite oracle mongodb redis elasticsearch cassandra dynamodb clickhouse duckdb
	snowflake bigquery kafka rabbitmq spark airflow graphql react vue angular svelte nextjs nuxt jquery tailwind
	node deno django flask fastapi rails laravel symfony phoenix dotnet flutter android ios electron unity
	pandas numpy pytorch tensorflow jupyter matplotlib pytest jest playwright cypress selenium
	git mercurial github gitlab jenkins docker podman kubernetes helm terraform ansible puppet nginx apache
	systemd prometheus grafana aws azure gcp cloudflare heroku vercel firebase npm yarn webpack vite gradle
	maven cmake bazel nix homebrew vim neovim emacs vscode intellij xcode tmux zsh awk sed jq ffmpeg
	imagemagick chrome firefox safari mac ubuntu debian wordpress obsidian excel figma blender ollama`

// everyday lists names of tools and folders that are also among the commonest words.
var everyday = strings.Fields("go make less find next just reason express spring nest use work other misc general note excel")

var canonicalNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for group := range strings.SplitSeq(spellings, ",") {
		same := strings.Fields(group)
		for _, name := range same {
			names[name] = same[0]
		}
	}
	return names
})

func canonical(name string) string {
	if usual, ok := canonicalNames()[name]; ok {
		return usual
	}
	return name
}

// isAmbiguous reports whether a word counts as a name only when capitalised.
func isAmbiguous(word, stem string) bool {
	return len(word) == 1 || terms.IsFunctionWord(word) || slices.Contains(everyday, stem)
}
