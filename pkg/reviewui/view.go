package reviewui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/vaultd/vaultd/pkg/plain"
)

const shownOptions = 5

var (
	strong  = lipgloss.NewStyle().Bold(true)
	faint   = lipgloss.NewStyle().Faint(true)
	current = lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Cyan)
	warning = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	added   = lipgloss.NewStyle().Foreground(lipgloss.Green)
	removed = lipgloss.NewStyle().Foreground(lipgloss.Red)
)

// View draws, from the top: the card, why it waits, its text, the options, the change and the keys.
func (s *screen) View() tea.View {
	view := tea.View{AltScreen: true}
	if s.finished() {
		return view
	}
	card := s.card()
	top := []string{faint.Render(fmt.Sprintf("%d/%d ", s.at+1, len(s.cards))) + strong.Render(plain.Line(card.title))}
	top = append(top, s.wrap(warning, plain.Line(card.reason), 2)...)
	bodyTitle := "drop"
	if s.preview != "" {
		top = append(top, s.wrap(lipgloss.NewStyle(), strings.TrimSpace(plain.Text(card.text)), s.height/5)...)
		bodyTitle = "change"
	}
	if !card.isLink() {
		top = append(top, s.optionLines()...)
	}
	top = append(top, s.rule(bodyTitle))
	bottom := s.footer()

	s.body.SetWidth(s.width)
	s.body.SetHeight(max(s.height-len(top)-len(bottom), 1))
	for i, line := range top {
		top[i] = ansi.Truncate(line, s.width, "…")
	}
	view.SetContent(strings.Join(append(append(top, s.body.View()), bottom...), "\n"))
	return view
}

func (s *screen) optionLines() []string {
	lines := []string{s.rule("file under")}
	if s.picker != nil {
		lines = append(lines, "Name: "+plain.Line(s.picker.typed)+current.Render("▏"))
	}
	options := s.options()
	if len(options) == 0 && s.picker == nil {
		return append(lines, faint.Render("  no likely place"))
	}
	first := max(s.selected-shownOptions+1, 0)
	for i := first; i < min(first+shownOptions, len(options)); i++ {
		label := options[i].String()
		if s.picker == nil {
			label = fmt.Sprintf("%d %s", i+1, label)
		}
		if i == s.selected {
			lines = append(lines, current.Render("> "+label))
		} else {
			lines = append(lines, "  "+label)
		}
	}
	return lines
}

func (s *screen) footer() []string {
	keys := "enter/1-5 file  f folder  p project  e edit  t retry  r reject  s skip  q quit"
	switch {
	case s.releasing:
		return s.wrap(warning, "This drop was held for safety. File it as it is? y files it, any other key does not.", 2)
	case s.picker != nil:
		keys = "type part of a name, or a new one  ↑↓ choose  enter file  esc back"
	case s.card().isLink():
		keys = "enter link  r reject  s skip  b back  q quit"
	}
	message := s.wrap(added, plain.Line(s.notice), 1)
	if s.problem != nil {
		message = s.wrap(removed, plain.Line(s.problem.Error()), 3)
	}
	return append(message, s.wrap(faint, keys, 2)...)
}

// bodyText is the change that the selected option would make or, without one, the drop.
func (s *screen) bodyText() string {
	if s.preview == "" {
		return strings.ReplaceAll(plain.Text(s.card().text), "\t", "    ")
	}
	lines := strings.Split(strings.TrimRight(plain.Text(s.preview), "\n"), "\n")
	for i, line := range lines {
		style := faint
		if strings.HasPrefix(line, "+") {
			style = added
		} else if strings.HasPrefix(line, "-") {
			style = removed
		}
		lines[i] = style.Render(line)
	}
	return strings.Join(lines, "\n")
}

// wrap fits text to the screen's width, in at most limit lines.
func (s *screen) wrap(style lipgloss.Style, text string, limit int) []string {
	text = strings.ReplaceAll(plain.Clip(text, max(s.width*limit, 1)), "\t", "    ")
	lines := strings.Split(ansi.Wrap(text, s.width, ""), "\n")
	lines = lines[:min(len(lines), limit)]
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

func (s *screen) rule(title string) string {
	return faint.Render("── " + title + " " + strings.Repeat("─", max(s.width-len(title)-4, 0)))
}
