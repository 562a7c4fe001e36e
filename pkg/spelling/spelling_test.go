package spelling_test

import (
	"slices"
	"testing"

	"github.com/vaultd/vaultd/pkg/spelling"
)

func TestBeginningsCountForTheOptionsTheyMayMean(t *testing.T) {
	options := [][]string{{"go", "golang"}, {"git"}, {"github"}, {"docker"}}
	for beginning, want := range map[string][]float64{
		"gol":        {1, 0, 0, 0},
		"gi":         {0, 0.5, 0.5, 0},
		`git"`:       {0, 1, 0, 0},
		"git rebase": {0, 1, 0, 0},
		"dockerfile": {0, 0, 0, 1},
		"google":     {0, 0, 0, 0},
		`gi"`:        {0, 0, 0, 0},
	} {
		if got := (spelling.Odds{beginning: 1}).Shares(options); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", beginning, got, want)
		}
	}
}
