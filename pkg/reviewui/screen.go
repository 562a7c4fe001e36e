package reviewui

import (
	"slices"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
)

// screen is the state of a review. Decisions are carried out inside Update, so that a
// key typed ahead always meets the card that follows.
type screen struct {
	desk  desk
	cards []card
	at    int
	// selected indexes options.
	selected int
	// picker is open while a name is being typed.
	picker *picker
	// releasing is set while a held drop waits for its confirmation.
	releasing bool

	preview       string
	body          viewport.Model
	width, height int
	// notice says what the last key did, or why it could not.
	notice  string
	problem error
	// done lists what was decided, for after the screen has closed.
	done []string
}

// edited arrives when the editor has closed.
type edited struct{ err error }

func newScreen(d desk, cards []card) *screen {
	s := &screen{desk: d, cards: cards, body: viewport.New(), width: 80, height: 24}
	s.body.SoftWrap = true
	s.turnTo(0)
	return s
}

func (s *screen) Init() tea.Cmd { return nil }

func (s *screen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if s.finished() {
		return s, tea.Quit
	}
	var command tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = message.Width, message.Height
	case edited:
		if s.problem = message.err; s.problem == nil {
			s.turnTo(s.at)
		}
	case tea.PasteMsg:
		if s.picker != nil {
			s.picker.typed += message.Content
			s.choose(0)
		}
	case tea.KeyPressMsg:
		command = s.press(message)
	}
	if s.finished() {
		return s, tea.Quit
	}
	return s, command
}

func (s *screen) finished() bool { return s.at >= len(s.cards) }

func (s *screen) card() card { return s.cards[s.at] }

func (s *screen) options() []choice {
	if s.picker != nil {
		return s.picker.matches()
	}
	return s.card().choices
}

func (s *screen) press(key tea.KeyPressMsg) tea.Cmd {
	s.notice, s.problem = "", nil
	switch name := key.String(); {
	case name == "ctrl+c":
		return tea.Quit
	case s.releasing:
		if s.releasing = false; name == "y" {
			s.file()
		}
	case name == "enter":
		s.accept()
	case name == "up":
		s.choose(s.selected - 1)
	case name == "down", name == "tab":
		s.choose(s.selected + 1)
	case name == "pgup":
		s.body.HalfPageUp()
	case name == "pgdown":
		s.body.HalfPageDown()
	case s.picker != nil:
		s.typeInPicker(key)
	default:
		return s.command(name)
	}
	return nil
}

func (s *screen) command(key string) tea.Cmd {
	switch key {
	case "q":
		return tea.Quit
	case "s", "right":
		s.turnTo(s.at + 1)
	case "b", "left":
		s.turnTo(max(s.at-1, 0))
	case "space":
		s.body.HalfPageDown()
	case "r":
		s.settle("Rejected "+s.card().title, s.desk.reject(s.card()))
	default:
		if !s.card().isLink() {
			return s.dropCommand(key)
		}
	}
	return nil
}

func (s *screen) dropCommand(key string) tea.Cmd {
	switch key {
	case "1", "2", "3", "4", "5":
		if number := int(key[0] - '1'); number < len(s.options()) {
			s.choose(number)
			s.accept()
		}
	case "f", "p":
		var places []choice
		if places, s.problem = s.desk.places(key == "p"); s.problem == nil {
			s.picker = &picker{projects: key == "p", all: places}
			s.choose(0)
		}
	case "t":
		s.settle("Queued again: "+s.card().title, s.desk.retry(s.card()))
	case "e":
		return openEditor(s.card().file)
	}
	return nil
}

func (s *screen) typeInPicker(key tea.KeyPressMsg) {
	switch key.String() {
	case "esc":
		s.picker = nil
	case "backspace":
		s.picker.erase()
	default:
		s.picker.typed += key.Text
	}
	s.choose(0)
}

func (s *screen) accept() {
	switch {
	case len(s.options()) == 0:
		s.notice = "Choose a place first: f for a folder, p for a project."
	case s.card().held:
		s.releasing = true
	default:
		s.file()
	}
}

func (s *screen) file() { s.settle(s.desk.accept(s.card(), s.options()[s.selected])) }

// settle moves on from a decided card, and from any other that the decision dealt with.
func (s *screen) settle(outcome string, err error) {
	if s.problem = err; err != nil {
		return
	}
	s.notice, s.done = outcome, append(s.done, outcome)
	waiting, err := s.desk.cards()
	if s.problem = err; err != nil {
		return
	}
	still := make(map[string]bool, len(waiting))
	for _, c := range waiting {
		still[c.id] = true
	}
	gone := func(c card) bool { return !still[c.id] }
	skipped := slices.DeleteFunc(slices.Clone(s.cards[:s.at]), gone)
	s.cards = slices.DeleteFunc(s.cards, gone)
	s.turnTo(len(skipped))
}

func (s *screen) turnTo(at int) {
	if s.at, s.picker = at, nil; s.finished() {
		return
	}
	opened, err := s.desk.open(s.card())
	if err != nil {
		s.problem = err
	} else {
		s.cards[at] = opened
	}
	s.choose(0)
}

// choose selects an option and previews it.
func (s *screen) choose(option int) {
	options := s.options()
	s.selected, s.preview = max(min(option, len(options)-1), 0), ""
	if len(options) > 0 {
		var err error
		if s.preview, err = s.desk.preview(s.card(), options[s.selected]); err != nil {
			s.problem = err
		}
	}
	s.body.SetContent(s.bodyText())
	s.body.GotoTop()
}
