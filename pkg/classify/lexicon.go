package classify

import (
	"iter"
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
	imagemagick chrome firefox safari mac ubuntu debian wordpress obsidian excel figma blender ollama
	groovy racket nim cobol solidity verilog vhdl cuda opengl vulkan webassembly applescript autohotkey typst bibtex
	cockroachdb couchdb neo4j influxdb memcached opensearch solr supabase sqlserver prisma sqlalchemy hibernate dbt
	hadoop flink databricks tableau powerbi grpc protobuf openapi htmx jekyll hugo gatsby astro nestjs fastify
	drupal shopify salesforce stripe blazor swiftui qt gtk tauri godot unreal arduino esp32 raspberrypi
	scipy polars keras jax sklearn opencv huggingface langchain openai claude chatgpt copilot pydantic celery
	streamlit ggplot2 rstudio conda pip uv ruff mypy pnpm bun eslint prettier esbuild babel storybook redux
	vitest mocha junit rspec puppeteer cargo tokio llvm gcc clang gdb valgrind svn bitbucket gitea circleci
	argocd pulumi vagrant openshift istio proxmox vmware virtualbox qemu wsl freebsd openbsd nixos fedora centos
	archlinux haproxy traefik caddy wireguard tailscale openssl gpg keycloak datadog splunk sentry opentelemetry
	netlify digitalocean zfs btrfs rsync ripgrep fzf pandoc graphviz sphinx mkdocs inkscape gimp photoshop
	libreoffice zotero jira confluence slack discord pycharm`

// frameworks lists, after each language, tools that are used by writing it. A
// drop about one of them often names only the language, on a code fence.
const frameworks = `python django flask fastapi pandas numpy scipy polars pytorch tensorflow keras jax sklearn matplotlib
		pytest jupyter sqlalchemy pydantic celery streamlit langchain airflow,
	javascript react vue angular svelte nextjs nuxt jquery node deno bun electron jest vitest playwright cypress webpack vite redux,
	typescript react vue angular svelte nextjs nuxt node deno bun nestjs jest vitest playwright prisma,
	ruby rails rspec jekyll, php laravel symfony wordpress drupal, elixir phoenix, java android hibernate junit,
	kotlin android, swift ios swiftui, dart flutter, c# dotnet unity blazor, c++ qt unreal cuda arduino,
	rust tokio tauri, css tailwind sass, lua neovim, latex bibtex`

// hostedFrameworks yields each language with each of its frameworks.
func hostedFrameworks() iter.Seq2[string, string] {
	return func(yield func(language, framework string) bool) {
		for group := range strings.SplitSeq(frameworks, ",") {
			names := strings.Fields(group)
			for _, framework := range names[1:] {
				if !yield(names[0], framework) {
					return
				}
			}
		}
	}
}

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

// aliases returns name in lower case, and then its other spellings.
func aliases(name string) []string {
	name = strings.ToLower(name)
	all := []string{name, spaces.Replace(name)}
	for other, usual := range canonicalNames() {
		if usual == canonical(name) {
			all = append(all, other)
		}
	}
	return all
}

var spaces = strings.NewReplacer("/", " ", "-", " ", "_", " ")

var wellKnownAliases = sync.OnceValue(func() (all [][]string) {
	for name := range strings.FieldsSeq(wellKnown) {
		all = append(all, aliases(name))
	}
	return all
})

// isAmbiguous reports whether a word counts as a name only when capitalised.
func isAmbiguous(word, stem string) bool {
	return len(word) == 1 || terms.IsFunctionWord(word) || slices.Contains(everyday, stem)
}
