package hook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func call(dir, tool string, input toolInput) event {
	encoded, _ := json.Marshal(input)
	return event{Name: beforeTool, Dir: dir, Tool: tool, Input: encoded}
}

// furnish makes a home with a vault and a repository, and returns its guard and the repository.
func furnish(tb testing.TB) (guard, string) {
	home := filepath.ToSlash(tb.TempDir())
	for _, name := range []string{"My Vault/git/a.md", "My Vault2/b.md", "repo/graphify-out/graph.json", "repo/.gitignore"} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
	return guard{
		vault: home + "/My Vault", outbox: home + "/My Vault/outbox", system: runtime.GOOS,
		environment: []string{"HOME=" + home, "USERPROFILE=" + home, "V=" + home + "/My Vault"},
	}, home + "/repo"
}

// commandLines holds each line under the refusal that --guard all gives it.
var commandLines = map[string][]string{
	refuseWrite: {
		`echo x >> "$V/git/a.md"`, `cat > ~/"My Vault"/new.md <<EOF` + "\nx\nEOF", `date | tee -a ../My\ Vault/log.md`,
		`cd "$V" && touch x.md`, `d=$V/git; rm -f "$d"/*.md`, `export D="$V"; mkdir -p "${D}/x"`,
		`cp notes.md "$V/git/"`, `cp -t "$V" a b`, `mv "$V/git/a.md" .`, `rm -rf ~`,
		`sed -i 's/a/b/' "$V/git/a.md"`, `sed -E -i.bak -e 's/a/b/' "$V/git/a.md"`, `perl -pi -e 's/a/b/' "$V/git/a.md"`,
		`sudo env A=1 timeout 5 /bin/rm "$V/git/a.md"`, `bash -lc 'echo x > "$V/x.md"'`, "sh <<'EOF'\nrm \"$V/x\"\nEOF",
		`for f in "$V"/git/*.md; do echo >> "$f"; done`, `echo "$(touch "$V/x")"`, `echo > "$V/$(date +%F).md"`,
		`find "$V" -name '*.md' -delete`, `git -C "$V" checkout .`, `dd if=x "of=$V/x"`, `curl -o "$V/x.md" localhost`,
		`tar -xf a.tar -C "$V"`, "apply_patch <<'EOF'\n*** Add File: ../My Vault/x.md\nEOF",
	},
	refuseRead: {
		`cat "$V/git/a.md"`, `grep -r rebase "$V"`, `wc -l < "$V/git/a.md"`, `cp "$V/git/a.md" .`, `ls "$V"/git/*.md`,
		`sed -n 1p "$V/git/a.md"`, `git -C "$V" log`, `(cd "$V"); touch x`, `tar -cf a.tar -C "$V" .`,
	},
	refuseGraph: {`jq . graphify-out/graph.json`, `rm -r graphify-out`, `cd graphify-out`},
	"": {
		`echo "$V/git/a.md"`, `echo graphify-out/ >> .gitignore`, `git commit -m graphify-out`, `grep -rn graphify-out .`,
		`grep -r x --exclude-dir graphify-out .`, `find . -name graphify-out`, `gh pr create --title "graphify-out/ is ignored"`,
		`sed -i "s|$V|x|" .gitignore`, "cat > doc.md <<EOF\nrm \"$V/git/a.md\"\nEOF", `# rm "$V/git/a.md"`,
		`vaultctl show "$V/git/a.md"`, `graphify query x --graph graphify-out/graph.json`,
		`touch "${V}2/b.md"`, `mv a.md ~`, `cp a.md "$V/outbox/raw/"`, `rm -rf "$(mktemp -d)"`, `make 2>&1`, `echo "unclosed`,
	},
}

func TestGuardOnCommandLines(t *testing.T) {
	g, repo := furnish(t)
	for refusal, lines := range commandLines {
		wants := map[Guard]string{GuardAll: refusal, GuardWrites: ""}
		if refusal == refuseWrite {
			wants[GuardWrites] = refusal
		}
		for _, line := range lines {
			for mode, want := range wants {
				g.mode = mode
				if got := g.refusal(call(repo, "Bash", toolInput{Command: line})); got != want {
					t.Errorf("--guard %s on %s\n got %q\nwant %q", mode, line, got, want)
				}
			}
		}
	}
}

func TestGuardOnFileTools(t *testing.T) {
	g, repo := furnish(t)
	g.mode = GuardAll
	note := g.vault + "/git/a.md"
	cases := []struct {
		tool  string
		input toolInput
		want  string
	}{
		{"Edit", toolInput{FilePath: note}, refuseWrite},
		{"write", toolInput{CamelPath: "../My Vault/new/x.md"}, refuseWrite},
		{"mcp__files__write_file", toolInput{Path: note}, refuseWrite},
		{"apply_patch", toolInput{Command: "*** Update File: a.go\n*** Move to: " + note + "\n"}, refuseWrite},
		{"apply_patch", toolInput{Command: "*** Update File: a.go\n+*** Add File: " + note + "\n"}, ""},
		{"run_shell_command", toolInput{Command: "touch x.md", DirPath: g.vault}, refuseWrite},
		{"Glob", toolInput{Pattern: g.vault + "/**/*.md"}, refuseRead},
		{"Grep", toolInput{Pattern: g.vault}, ""},
		{"read_many_files", toolInput{Include: []string{"graphify-out/*"}}, refuseGraph},
		{"mcp__vaultd__read", toolInput{Path: "git/a.md"}, ""},
	}
	for _, c := range cases {
		if got := g.refusal(call(repo, c.tool, c.input)); got != c.want {
			t.Errorf("%s %+v\n got %q\nwant %q", c.tool, c.input, got, c.want)
		}
	}
}

func TestGuardFollowsLinks(t *testing.T) {
	g, repo := furnish(t)
	g.mode = GuardWrites
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege")
	}
	if err := os.Symlink(g.vault, repo+"/notes"); err != nil {
		t.Fatal(err)
	}
	if got := g.refusal(call(repo, "Write", toolInput{FilePath: "notes/new.md"})); got != refuseWrite {
		t.Errorf("a write through a link got %q", got)
	}
}

func TestGuardOnWindowsSpellings(t *testing.T) {
	g := guard{
		mode: GuardWrites, system: "windows", vault: `C:\Users\Zoé\Vault`, outbox: `C:\Users\Zoé\outbox`,
		environment: []string{`USERPROFILE=C:\Users\Zoé`},
	}
	cases := []struct {
		tool    string
		input   toolInput
		refused bool
	}{
		{"Write", toolInput{FilePath: `c:\users\ZOÉ\vault\a.md`}, true},
		{"Write", toolInput{FilePath: `\\?\C:\Users\Zoé\Vault\a.md`}, true},
		{"Write", toolInput{FilePath: `..\Vault\a.md`}, true},
		{"Write", toolInput{FilePath: `D:\Users\Zoé\Vault\a.md`}, false},
		{"Bash", toolInput{Command: `echo x > /c/Users/Zoé/Vault/a.md`}, true},
		{"Bash", toolInput{Command: `Remove-Item -Recurse C:\Users\Zoé\Vault\git`}, true},
		{"PowerShell", toolInput{Command: `Set-Content -Value x -Path "$env:USERPROFILE\Vault\a.md"`}, true},
		{"PowerShell", toolInput{Command: `Copy-Item -Destination ..\Vault\ -Path a.md`}, true},
		{"PowerShell", toolInput{Command: `Set-Content a.md C:\Users\Zoé\Vault\a.md`}, false},
	}
	for _, c := range cases {
		if got := g.refusal(call(`C:\Users\Zoé\repo`, c.tool, c.input)); (got != "") != c.refused {
			t.Errorf("%s %+v got %q", c.tool, c.input, got)
		}
	}
}

// FuzzGuard holds that the stricter mode refuses whatever the milder one does.
func FuzzGuard(f *testing.F) {
	for _, lines := range commandLines {
		for _, line := range lines {
			f.Add(line)
		}
	}
	mild, repo := furnish(f)
	strict := mild
	mild.mode, strict.mode = GuardWrites, GuardAll
	f.Fuzz(func(t *testing.T, line string) {
		e := call(repo, "Bash", toolInput{Command: line})
		if mild.refusal(e) != "" && strict.refusal(e) == "" {
			t.Errorf("only the milder mode refuses %q", line)
		}
	})
}
