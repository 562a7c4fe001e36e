package drain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vaultd/vaultd/pkg/config"
	"github.com/vaultd/vaultd/pkg/durable"
	"github.com/vaultd/vaultd/pkg/llm"
	"github.com/vaultd/vaultd/pkg/vault"
)

// trial is a lesson with two others: one that shares its mechanism, and one
// that shares only its topic.
type trial struct{ lesson, kin, decoy Lesson }

// trials are vaultd's own, because nothing in a user's vault says that two
// notes are unrelated.
var trials = []trial{
	{
		Lesson{"Find the commit that broke a test", "`git bisect run make test` halves the history until the first failing commit is left."},
		Lesson{"Skip a commit that does not build", "During a Git bisect, exit with 125 from the test script and a neighbouring commit is tried instead."},
		Lesson{"Sign commits with an SSH key", "Set `gpg.format` to `ssh` and `user.signingkey` to the public key, and Git signs each commit with it."},
	},
	{
		Lesson{"Vacuum cannot remove dead rows", "A transaction left idle in Postgres holds back the oldest snapshot, so tables grow until it is closed."},
		Lesson{"End forgotten transactions", "`idle_in_transaction_session_timeout` closes Postgres sessions that leave a transaction open."},
		Lesson{"Show nulls in psql", "Postgres prints a null as an empty cell. `\\pset null '(null)'` makes it visible."},
	},
	{
		Lesson{"A default list is shared between calls", "Python evaluates a default argument once, so appending to it changes later calls. Default to None."},
		Lesson{"Every record has the same timestamp", "`def save(at=datetime.now())` computes its default once, when the function is defined."},
		Lesson{"Install a package from a local wheel", "`pip install --no-index --find-links dist name` installs a Python package without a network."},
	},
	{
		Lesson{"The container ignores SIGTERM", "A shell-form Docker CMD runs under sh, which does not pass signals on. Use the exec form."},
		Lesson{"A wrapper script swallows stop signals", "End the entrypoint with `exec \"$@\"`, so that the server replaces the shell and gets the signal."},
		Lesson{"Each build downloads the dependencies again", "Copying all sources first spoils Docker's layer cache. Copy the lock file and install before the rest."},
	},
	{
		Lesson{"Une figure flotte trop loin", "LaTeX repousse les flottants en fin de chapitre. `\\FloatBarrier` les garde dans leur section."},
		Lesson{"Garder un tableau à sa place", "Un tableau est un flottant que LaTeX déplace. L'option `[H]` du paquet float l'en empêche."},
		Lesson{"Les accents disparaissent du PDF", "Sans `fontenc` en T1, LaTeX compose les lettres accentuées en deux signes et la recherche ne les trouve pas."},
	},
	{
		Lesson{"The tunnel drops when idle", "A firewall forgets quiet connections. `ServerAliveInterval 30` makes SSH send a packet twice a minute."},
		Lesson{"The database connection is reset after ten minutes", "The NAT gateway forgets idle TCP connections. Keepalive packets hold them open."},
		Lesson{"SSH refuses the private key", "SSH ignores a key file that other users can read. `chmod 600` on the file mends it."},
	},
}

// Aptitude is how a model did on pairs whose answer is known.
type Aptitude struct {
	// Pairs is the number of related pairs, and of unrelated ones.
	Pairs             int `json:"pairs"`
	RelatedAccepted   int `json:"related_accepted"`
	UnrelatedAccepted int `json:"unrelated_accepted"`
}

// Trusted reports whether the model may judge links. It must accept no
// unrelated pair, and most related ones: a model near chance can refuse a few
// pairs by luck.
func (a Aptitude) Trusted() bool {
	return a.UnrelatedAccepted == 0 && 2*a.RelatedAccepted > a.Pairs
}

// String states the result in a clause.
func (a Aptitude) String() string {
	return fmt.Sprintf("accepted %d of %d related pairs and %d of %d unrelated ones", a.RelatedAccepted, a.Pairs, a.UnrelatedAccepted, a.Pairs)
}

// Probe puts a dozen known pairs to the model. An unusable reply counts as the
// wrong answer.
func Probe(ctx context.Context, model *llm.Client) (Aptitude, error) {
	aptitude := Aptitude{Pairs: len(trials)}
	for _, t := range trials {
		probability, err := Judge(ctx, model, t.lesson, t.kin)
		if err != nil && !errors.Is(err, llm.ErrBadReply) {
			return Aptitude{}, err
		}
		if probability >= AcceptAt {
			aptitude.RelatedAccepted++
		}
		probability, err = Judge(ctx, model, t.lesson, t.decoy)
		if err != nil && !errors.Is(err, llm.ErrBadReply) {
			return Aptitude{}, err
		}
		if probability >= AcceptAt || err != nil {
			aptitude.UnrelatedAccepted++
		}
	}
	return aptitude, nil
}

// rememberedProbe runs Probe once for each version of a model and of the test.
func rememberedProbe(ctx context.Context, cfg config.Config, model *llm.Client) (Aptitude, error) {
	identity, err := model.Identity(ctx)
	if err != nil {
		return Aptitude{}, err
	}
	name := filepath.Join(cfg.CacheDir(), "link-probe-"+vault.Hash(fmt.Append(nil, identity, question, trials))+".json")
	var aptitude Aptitude
	if saved, err := os.ReadFile(name); err == nil && json.Unmarshal(saved, &aptitude) == nil {
		return aptitude, nil
	}
	if aptitude, err = Probe(ctx, model); err != nil {
		return Aptitude{}, err
	}
	saved, err := json.Marshal(aptitude)
	if err != nil {
		return Aptitude{}, err
	}
	return aptitude, durable.WriteCache(durable.OS, name, saved)
}
