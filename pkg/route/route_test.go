package route_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/drop"
	"github.com/vaultd/vaultd/pkg/route"
	"github.com/vaultd/vaultd/pkg/vault"
)

var places = route.Places{
	Destinations: []vault.Destination{{Path: "R/git"}, {Path: "R/go"}},
	Projects:     []vault.Project{{Path: "P/Éole"}, {Path: "P/a/Twin"}, {Path: "P/b/Twin"}},
}

func TestADropGoesOnlyWhereItMay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drop.Drop{
			Body:    "some words to judge",
			Project: rapid.SampledFrom([]string{"", "e\u0301ole ", "[[Éole]]", "Twin", "Unknown", "../x"}).Draw(t, "project"),
			Folder:  rapid.SampledFrom([]string{"", "", "", "GIT", "../x"}).Draw(t, "folder"),
			Log:     rapid.SampledFrom([]vault.Log{"", "", "", "review", "diary"}).Draw(t, "log"),
		}
		judgement := classify.Judgement{
			Folders: []classify.Option{{Folder: "R/go", Probability: 0.9}},
			Sure:    rapid.Bool().Draw(t, "sure"), ScopeSure: rapid.Bool().Draw(t, "scope sure"),
		}
		if d.Project != "" {
			judgement.ProjectScope = rapid.Float64Range(0, 1).Draw(t, "scope")
		}
		decision := route.Direct(d, places)
		direct := decision.Parked() || decision.Folder != ""
		if !direct {
			decision = route.Judged(d, judgement, places)
		}
		ok := decision.Folder == ""
		switch {
		case decision.Parked():
		case decision.Log != "":
			ok = decision.Folder == "P/Éole" && vault.Fold(d.ProjectName()) == "éole" && (direct || judgement.ScopeSure)
		default:
			ok = slices.Contains([]string{"R/git", "R/go"}, decision.Folder) && (direct || judgement.Sure)
		}
		clearCut := !direct && judgement.Sure && judgement.ScopeSure && judgement.ProjectScope < 0.5
		if !ok || (clearCut && decision.Folder != "R/go") {
			t.Fatalf("got %+v", decision)
		}
	})
}
