package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// patience only bounds a test that would otherwise hang.
const patience = 45 * time.Second

// await PATTERN COMMAND [ARG...] runs a command until its output matches.
func await(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: await PATTERN COMMAND [ARG...]")
	}
	pattern := regexp.MustCompile(args[0])
	for deadline := time.Now().Add(patience); ; time.Sleep(40 * time.Millisecond) {
		_ = ts.Exec(args[1], args[2:]...)
		if pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match for %q", args[0])
		}
	}
}

// count N GLOB checks how many files match.
func count(ts *testscript.TestScript, _ bool, args []string) {
	matches, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if strconv.Itoa(len(matches)) != args[0] {
		ts.Fatalf("want %s files, have %q", args[0], matches)
	}
}

// capture NAME PATTERN sets a variable to the pattern's group in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %q", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// age PATH... makes files, and those in folders, look an hour old, so that
// nothing waits for them to settle.
func age(ts *testscript.TestScript, _ bool, args []string) {
	then := time.Now().Add(-time.Hour)
	for _, root := range args {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(name string, entry os.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			return os.Chtimes(name, then, then)
		}))
	}
}

// fixture DIR copies the sample vault of the demo there.
func fixture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join("..", "examples", "vault"))))
}

// fileform FORM FROM TO saves a file again as some program would.
func fileform(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		encoded, err := unicode.UTF16(order, mark).NewEncoder().String(windows)
		ts.Check(err)
		return encoded
	}
	saved, known := map[string]string{
		"crlf":       windows,
		"bom":        "\ufeff" + windows,
		"utf16le":    utf16(unicode.LittleEndian, unicode.UseBOM),
		"utf16be":    utf16(unicode.BigEndian, unicode.UseBOM),
		"utf16-bare": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"latin1":     strings.ReplaceAll(text, "é", "\xe9"),
		"unended":    strings.TrimRight(text, "\n"),
		"padded":     "\n\n" + text + "\n\n",
		"huge":       text + strings.Repeat("More of the same.\n", 1<<16),
	}[args[0]]
	if !known {
		ts.Fatalf("unknown form %q", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(saved), 0o600))
}
