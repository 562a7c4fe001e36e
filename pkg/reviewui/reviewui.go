// Package reviewui is the screen on which a person settles parked drops and proposed
// links, one key each.
package reviewui

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/vaultd/vaultd/pkg/app"
	"github.com/vaultd/vaultd/pkg/plain"
)

// Run shows what waits for review until all is settled or the person quits, and then
// prints what was decided.
func Run(ctx context.Context, a *app.App) error {
	desk := appDesk{ctx, a}
	cards, err := desk.cards()
	if err != nil {
		return err
	}
	if len(cards) == 0 {
		fmt.Println("Nothing waits for review.")
		return nil
	}
	a.Progress = nil // A bar would be drawn over the screen.
	s := newScreen(desk, cards)
	_, err = tea.NewProgram(s, tea.WithContext(ctx)).Run()
	for _, line := range s.done {
		fmt.Println(plain.Line(line))
	}
	fmt.Printf("%d settled, %d still waiting.\n", len(s.done), len(s.cards))
	return err
}
