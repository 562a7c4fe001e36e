package app

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/vaultd/vaultd/pkg/learn"
	"github.com/vaultd/vaultd/pkg/llm"
)

// checkServer returns the client if there is a model to probe.
func (a *App) checkServer(ctx context.Context, found *checks) *llm.Client {
	model, err := a.Model()
	if err == nil && model == nil {
		found.add(OK, "model", "builtin: no Ollama is needed", "")
		return nil
	}
	if err == nil {
		err = model.Ready(ctx)
	}
	if !found.passes(err, "model", strings.TrimSuffix(a.Config.Model+", "+a.Config.EmbedModel, ", ")) {
		return nil
	}
	if address, err := llm.Address(a.Config.OllamaHost); err == nil {
		if ip := net.ParseIP(address.Hostname()); address.Hostname() != "localhost" && !ip.IsLoopback() && !ip.IsUnspecified() {
			found.add(Warn, "ollama", "drops and notes are sent to "+address.Host, "unset ollama_host if they must stay on this machine")
		}
	}
	return model
}

func (a *App) checkModel(ctx context.Context, model *llm.Client, found *checks) {
	probe, err := model.Probe(ctx)
	if err != nil {
		found.passes(err, "probe", "")
		return
	}
	if model.Embeds() {
		found.either(!probe.EmbedEvicts, "embeddings", fmt.Sprintf("%d dimensions", probe.EmbedDimensions),
			"the server holds one model at a time, so drops are not embedded", "set OLLAMA_MAX_LOADED_MODELS to 2 or more")
	}
	if !model.Judges() {
		return
	}
	if probe.SchemaHonoured {
		found.add(OK, "schema", "honoured", "")
	} else {
		found.add(Fail, "schema", "the reply did not follow the JSON schema", "upgrade Ollama, or choose another model")
	}
	found.either(probe.Probabilities, "probabilities", "token probabilities are returned",
		"no token probabilities, so the model's word counts for less", "upgrade Ollama to 0.12.11 or later")
	found.either(probe.PrefixReused, "prefix", "reused: a drop is read once for both calls",
		"not reused, so each drop is read twice", "check that no other tool is using the model; some models cannot reuse one")
	found.either(probe.Window >= 2048, "window", fmt.Sprintf("%d tokens", probe.Window),
		fmt.Sprintf("only %d tokens", probe.Window), "set num_ctx = 4096 in the config")
	found.either(probe.GPUShare > 0.99, "gpu", "100% of the model is on the GPU",
		fmt.Sprintf("%.0f%% of the model is on the GPU, so it is slower", 100*probe.GPUShare), "if you have a GPU, choose a smaller model or a smaller num_ctx")
}

func (a *App) checkCalibration(found *checks) {
	summary, err := learn.ReadSummary(a.Config)
	if err != nil {
		found.add(OK, "calibration", "none yet: the daemon trains when it starts", "")
		return
	}
	found.either(summary.Threshold <= 1, "calibration", summary.Filing(), summary.Filing(), "see which are confused with: vaultctl eval")
	if a.Config.UsesModel() {
		found.either(!summary.ModelUseless, "model weight", summary.Weight(), summary.Weight(), "compare another with: vaultctl eval --model TAG, or use builtin")
	}
}
