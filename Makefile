# Building, testing and the demo need only Go and make. `make help` lists the targets.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
FUZZTIME ?= 30s

LDFLAGS = -s -w -X github.com/vaultd/vaultd/pkg/console.Version=$(VERSION)
EXE = $(shell go env GOEXE)
PROGRAMS = vaultd vaultctl

export CGO_ENABLED = 0

.PHONY: build demo test lint vet fuzz test-windows bench timings docs completions install uninstall dist clean help

build: ## Build vaultd and vaultctl into bin/
	go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

demo: build ## File sample drops in a scratch vault; MODEL=tag uses Ollama
	@MODEL='$(MODEL)' scripts/demo.sh

test: ## Run the tests; RACE=1 adds the race detector, which needs a C compiler
	$(if $(RACE),CGO_ENABLED=1 go test -race,go test) ./...

lint: ## Run golangci-lint v2
	golangci-lint run

vet: ## Vet the code for Linux, Windows and macOS
	GOOS=linux go vet ./...
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...

fuzz: ## Run each fuzz target for FUZZTIME
	scripts/fuzz.sh $(FUZZTIME)

test-windows: ## Run the file, lock and end-to-end tests as Windows programs under Wine
	scripts/test-windows.sh $(ARGS) ./pkg/durable/... ./pkg/journal/... ./pkg/queue/... ./pkg/ledger/... ./e2e/...

bench: build ## Compare filing with the reference's protocol: NOTES=folder MODEL=tag ARGS=...
	go run ./tools/bench -bin bin $(if $(NOTES),-notes '$(NOTES)') $(if $(MODEL),-model '$(MODEL)') $(ARGS)

timings: build ## Time every feature on generated vaults; ARGS=...
	go run ./tools/timings $(ARGS)

docs: ## Regenerate the reference pages and the example config
	go run ./tools/gendocs

completions: build
	mkdir -p bin/completions
	set -e; for program in $(PROGRAMS); do \
		bin/$$program completion bash >bin/completions/$$program.bash; \
		bin/$$program completion zsh >bin/completions/_$$program; \
		bin/$$program completion fish >bin/completions/$$program.fish; \
		bin/$$program completion powershell >bin/completions/$$program.ps1; \
	done

# installed lists, for one $program, each built file and its place under PREFIX.
installed = bin/$$program$(EXE):bin/$$program$(EXE) \
	bin/completions/$$program.bash:share/bash-completion/completions/$$program \
	bin/completions/_$$program:share/zsh/site-functions/_$$program \
	bin/completions/$$program.fish:share/fish/vendor_completions.d/$$program.fish

# A shell leaves the tilde of PREFIX=~/opt alone once it is quoted.
root = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

install: completions ## Install the programs and shell completions under PREFIX (~/.local)
	@set -e; for program in $(PROGRAMS); do for pair in $(installed); do \
		to="$(root)/$${pair#*:}"; \
		case $${pair#*:} in bin/*) mode=755;; *) mode=644;; esac; \
		mkdir -p "$${to%/*}"; install -m $$mode "$${pair%:*}" "$$to"; \
	done; done
	@echo "Installed vaultd and vaultctl in $(root)/bin"

uninstall: ## Remove what install put under PREFIX
	@for program in $(PROGRAMS); do for pair in $(installed); do rm -f "$(root)/$${pair#*:}"; done; done

dist: completions ## Build an archive for each of TARGETS into dist/, with checksums
	VERSION='$(VERSION)' LDFLAGS='$(LDFLAGS)' scripts/dist.sh $(TARGETS)

clean: ## Remove bin/ and dist/
	rm -rf bin dist

help:
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-13s %s\n", $$1, $$2 }' Makefile
