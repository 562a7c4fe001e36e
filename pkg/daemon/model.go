package daemon

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"github.com/vaultd/vaultd/pkg/draft"
	"github.com/vaultd/vaultd/pkg/durable"
)

// checkModel finds out at start-up whether the model is there, so that status can
// say so before the first drop.
func (d *daemon) checkModel(ctx context.Context) {
	if d.pipeline.Offline = d.model.Ready(ctx); d.pipeline.Offline == nil {
		d.modelReturned(ctx)
	} else {
		d.modelRetry.fail(maxModelWait)
	}
}

func (d *daemon) modelReturned(ctx context.Context) {
	d.recallHeadingProbe(ctx)
	if d.serving && len(d.needModel) == 0 {
		d.warm(ctx)
	}
}

// warm loads the model ahead of the first drop, unless that would push out another tool's.
func (d *daemon) warm(ctx context.Context) {
	if !d.model.Judges() || d.app.Paused() {
		return
	}
	d.background.Go(func() {
		if other, err := d.model.OtherLoaded(ctx); other == "" && err == nil {
			_ = d.model.Warm(ctx) // the first drop meets the same failure, and reports it
		}
	})
}

// headingProbe remembers whether one model may place headings.
type headingProbe struct {
	Model  string `json:"model"`
	Passed bool   `json:"passed"`
}

func (d *daemon) headingProbeFile() string {
	return filepath.Join(d.app.Config.CacheDir(), "headings.json")
}

// recallHeadingProbe applies the saved result, and returns the model's identity if
// it has yet to be probed.
func (d *daemon) recallHeadingProbe(ctx context.Context) (unprobed string) {
	if !d.model.Judges() {
		return ""
	}
	identity, _ := d.model.Identity(ctx)
	var saved headingProbe
	if content, err := os.ReadFile(d.headingProbeFile()); err == nil {
		_ = json.Unmarshal(content, &saved)
	}
	if d.pipeline.PlacesHeadings = saved.Passed && saved.Model == identity; saved.Model == identity {
		return ""
	}
	return identity
}

func (d *daemon) probeHeadings(ctx context.Context) error {
	identity := d.recallHeadingProbe(ctx)
	if identity == "" {
		return nil
	}
	passed, err := draft.ProbeHeadings(ctx, d.model)
	if err != nil {
		return err
	}
	d.log.Info("probed the model's headings", zap.Bool("passed", passed))
	d.pipeline.PlacesHeadings = passed
	content, err := json.Marshal(headingProbe{identity, passed})
	if err != nil {
		return err
	}
	return durable.WriteCache(durable.OS, d.headingProbeFile(), content)
}
