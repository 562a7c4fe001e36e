package classify

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/vaultd/vaultd/pkg/terms"
)

// Turns of phrase, in English and French, that mark a project's decision or a
// reusable lesson in any vault. They carry scope until the vault has entries
// of its own. An underscore joins the words of a phrase.
const (
	// verdictPhrases announce a decision outright.
	verdictPhrases = `decision decisions decided decide_to we_chose chosen we_choose we_picked opted agreed we_will we_ll
		we_won we_shall we_keep we_adopt adopted settled_on going_with we_are_going we_re_going from_now_on going_forward
		we_switched we_moved we_dropped we_use we_are_using we_are_moving will_use will_stay approved postponed deferred signed_off
		decidons avons_decide a_decide ete_decide choisi choisie choisissons retenu retenue retenons convenu nous_allons on_garde nous_gardons on_passe
		nous_passons on_abandonne nous_abandonnons adopte adoptons desormais arbitrage reporte reporter 决定 采用`
	// planningPhrases are the language of weighing options and running a project.
	planningPhrases = `we our team stakeholders client customers meeting sprint milestone roadmap deadline release budget
		owner revisit option options alternative alternatives considered rejected proposed proposal pros cons trade_off
		tradeoff consequences rationale policy strategy architecture requirement requirements currently future long_term
		plan migrate migration replace maintain cost will should reviewer reviewed
		nous notre nos equipe reunion jalon echeance livraison ecarte ecartee rejete compromis strategie cout
		prevu sera seront relecture 我们 团队 方案`
	// teachingPhrases explain something to a reader.
	teachingPhrases = `you_can you_ll you_need you_want if_you your i_can i_want i_was i_learned i_found my til turns_out
		how_to here_s here_is let_s for_example for_instance like_so tip trick gotcha pitfall lesson beware the_fix fix
		root_cause symptom workaround error fails failed silently by_default returns flag command handy useful run
		whenever always never unless otherwise
		astuce piege lecon attention correctif cause_racine erreur echoue il_faut il_suffit on_peut vous_pouvez permet
		par_defaut par_exemple commande renvoie silencieusement toujours jamais sinon utiliser 可以 使用 命令 错误`
)

type lexicon [][]string

var lexicons = sync.OnceValue(func() (l struct{ verdict, planning, teaching lexicon }) {
	l.verdict, l.planning, l.teaching = newLexicon(verdictPhrases), newLexicon(planningPhrases), newLexicon(teachingPhrases)
	return l
})

func newLexicon(phrases string) lexicon {
	var l lexicon
	for phrase := range strings.FieldsSeq(phrases) {
		l = append(l, strings.Split(phrase, "_"))
	}
	return l
}

// count returns the number of l's phrases in a text that spaced returned.
func (l lexicon) count(text string) float64 {
	count := 0.0
	for _, phrase := range l {
		if strings.Contains(text, spaced(phrase)) {
			count++
		}
	}
	return count
}

func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

// cues returns the features of scope that need no training.
func cues(t text, project string) []float64 {
	words := spaced(simple(slices.Concat(t.subject, t.prose)))
	dilution := math.Sqrt(t.dilution()) // since each phrase counts only once
	l, row := lexicons(), make([]float64, scopeFeatures)
	row[scopeBase] = 1
	row[verdictCues] = math.Log1p(l.verdict.count(words) / dilution)
	row[planningCues] = math.Log1p(l.planning.count(words) / dilution)
	row[teachingCues] = math.Log1p(l.teaching.count(words) / dilution)
	if len(t.languages) > 0 {
		row[holdsCode] = 1
	}
	if project != "" && strings.Contains(words, spaced(simple(terms.Split(project)))) {
		row[namesProject] = 1
	}
	return row
}
