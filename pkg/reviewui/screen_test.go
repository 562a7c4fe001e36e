package reviewui

import (
	"errors"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// paperDesk keeps its cards in memory and writes down each decision.
type paperDesk struct {
	waiting []card
	decided []string
}

func newPaperDesk() *paperDesk {
	likely := []choice{{Folder: "Resources/git", Probability: 0.6}, {Project: "Atlas", Probability: 0.3}}
	return &paperDesk{waiting: []card{
		{id: "a", file: "a.md", title: "A \x1b]0;title\a", text: strings.Repeat("\x1b[2J長い\tline\n", 60), choices: likely},
		{id: "b", file: "b.md", reason: strings.Repeat("no folder fits ", 30)},
		{id: "secret", file: "c.md", held: true, choices: likely},
		{id: "link", choices: []choice{{}}},
	}}
}

func (d *paperDesk) cards() ([]card, error)    { return slices.Clone(d.waiting), nil }
func (d *paperDesk) open(c card) (card, error) { return c, nil }
func (d *paperDesk) reject(c card) error       { return d.decide(c, "rejected") }
func (d *paperDesk) retry(c card) error        { return d.decide(c, "retried") }

func (d *paperDesk) places(projects bool) ([]choice, error) {
	if projects {
		return []choice{{Project: "Atlas"}}, nil
	}
	return []choice{{Folder: "Resources/django"}, {Folder: "Resources/go"}, {Folder: "Resources/Sécurité"}}, nil
}

func (d *paperDesk) preview(c card, _ choice) (string, error) { return "+" + c.text, nil }

func (d *paperDesk) accept(c card, place choice) (string, error) {
	if place.Folder == "CON" {
		return "", errors.New("not a legal name")
	}
	place.Probability = 0
	return "Filed", d.decide(c, place.String())
}

func (d *paperDesk) decide(c card, how string) error {
	d.decided = append(d.decided, strings.TrimSpace(c.id+" "+how))
	d.waiting = slices.DeleteFunc(d.waiting, func(other card) bool { return other.id == c.id })
	return nil
}

// typeKeys presses each character, with \n for Enter, \t for Tab, \b for Backspace and \x1b for Escape.
func typeKeys(s *screen, keys string) {
	special := map[rune]rune{'\n': tea.KeyEnter, '\t': tea.KeyTab, '\b': tea.KeyBackspace, '\x1b': tea.KeyEscape}
	for _, key := range keys {
		if code, ok := special[key]; ok {
			s.Update(tea.KeyPressMsg{Code: code})
		} else {
			s.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
	}
}

func TestKeysDecide(t *testing.T) {
	for keys, want := range map[string]string{
		"\n":          "a Resources/git",
		"2":           "a project Atlas",
		"\t\n":        "a project Atlas",
		"fgo\n":       "a Resources/go",
		"fsecu\n":     "a Resources/Sécurité",
		"fzigs\b\n":   "a new folder zig",
		"pBorealis\n": "a new project Borealis",
		"fr\x1br":     "a rejected",
		"fCON\n":      "",
		"s\n3t":       "b retried",
		"ss\n\n1n":    "",
		"ss\ny":       "secret Resources/git",
		"sssft\n":     "link",
		"srbr":        "b rejected, a rejected",
		"rrrrrr":      "a rejected, b rejected, secret rejected, link rejected",
	} {
		desk := newPaperDesk()
		typeKeys(newScreen(desk, slices.Clone(desk.waiting)), keys)
		if got := strings.Join(desk.decided, ", "); got != want {
			t.Errorf("keys %q decided %q, want %q", keys, got, want)
		}
	}
}

func TestTheScreenFitsAndShowsOnlyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		desk := newPaperDesk()
		s := newScreen(desk, slices.Clone(desk.waiting))
		width, height := rapid.IntRange(30, 200).Draw(t, "width"), rapid.IntRange(22, 60).Draw(t, "height")
		s.Update(tea.WindowSizeMsg{Width: width, Height: height})
		typeKeys(s, rapid.StringOfN(rapid.RuneFrom([]rune("\n\t\b\x1bsbfpr1y")), 0, 6, -1).Draw(t, "keys"))

		drawn := s.View().Content
		lines := strings.Split(drawn, "\n")
		tooWide := slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > width })
		if len(lines) > height || tooWide || strings.Contains(drawn, "\x1b[2J") || strings.Contains(drawn, "\x1b]") {
			t.Fatalf("drew %q", drawn)
		}
	})
}
