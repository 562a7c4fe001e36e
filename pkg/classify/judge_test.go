package classify_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vaultd/vaultd/pkg/classify"
	"github.com/vaultd/vaultd/pkg/classify/classifytest"
)

const dial = 0.05

var (
	gitLesson  = classify.Input{Subject: "Undo the last commit but keep its changes", Body: "With git, a soft reset moves the branch back and leaves the files staged.\n\n```sh\ngit reset --soft HEAD~1\n```"}
	breadTip   = classify.Input{Subject: "Sourdough needs a warm kitchen", Body: "Below twenty degrees the starter slows down, so let the dough go overnight."}
	railsTrick = classify.Input{Subject: "Rails caches queries per request", Body: "Rails repeats no identical query within one request, unlike plain Ruby code."}
)

// folders takes names, each with an optional gloss after a colon.
func folders(names ...string) []classify.Folder {
	var all []classify.Folder
	for _, entry := range names {
		name, gloss, _ := strings.Cut(entry, ": ")
		all = append(all, classify.Folder{Path: name, Name: name, Gloss: gloss})
	}
	return all
}

func train(tb testing.TB, folders []classify.Folder, examples []classify.Example, yardsticks ...[]float32) *classify.Classifier {
	tb.Helper()
	trainer := classify.NewTrainer(folders, yardsticks)
	for _, e := range examples {
		trainer.Add(e)
	}
	c, err := trainer.Train(tb.Context(), func(int, int) {})
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// decide cannot fail, since no model is consulted.
func decide(j *classify.Judge, in classify.Input) classify.Judgement {
	verdict, _ := j.Decide(in, nil, nil)
	return verdict
}

// filedIn is the folder that a drop goes to unattended, or "".
func filedIn(verdict classify.Judgement) string {
	if !verdict.Sure {
		return ""
	}
	return verdict.Folders[0].Folder
}

func TestEmptyFoldersTakeClearDropsOnly(t *testing.T) {
	usual := folders("git", "go", "python", "ruby", "testing", "vim")
	for name, c := range map[string]struct {
		folders []classify.Folder
		drop    classify.Input
		want    string
	}{
		"by name":            {usual, gitLesson, "git"},
		"named once":         {usual, classify.Input{Subject: "Go: nil maps panic on write", Body: "Reading a nil map is fine, but assigning to one panics."}, "go"},
		"by code fence":      {usual, classify.Input{Subject: "Merge two dicts", Body: "The union operator returns a new dict.\n\n```py\na | b\n```"}, "python"},
		"by tag":             {usual, classify.Input{Subject: "Repeat the last macro", Body: "Typing two at signs replays the register.", Tags: []string{"vim"}}, "vim"},
		"the only folder":    {folders("git"), gitLesson, "git"},
		"nested":             {folders("languages/go", "tools/git", "tools/vim"), gitLesson, "tools/git"},
		"numbered":           {folders("10_Git", "20_Vim"), gitLesson, "10_Git"},
		"by gloss":           {folders("kitchen: sourdough, dough and baking", "git"), breadTip, "kitchen"},
		"French":             {folders("Réseau", "Sécurité"), classify.Input{Subject: "Le reseau coupe après la veille", Body: "La carte réseau reste éteinte au réveil ; il faut recharger le pilote."}, "Réseau"},
		"Chinese":            {folders("数据库", "前端"), classify.Input{Subject: "数据库连接池耗尽", Body: "事务没有提交时，数据库的连接不会被释放。"}, "数据库"},
		"junk":               {usual, classify.Input{Subject: "asdf test", Body: "asdf test"}, ""},
		"no folder fits":     {usual, breadTip, ""},
		"nor the only one":   {folders("git"), breadTip, ""},
		"a neighbour's tool": {usual, railsTrick, ""},
		"an everyday word":   {folders("features", "recipes", "tools"), classify.Input{Subject: "Publish a site from the notes", Body: "The generator has many features, and any static host can serve its pages."}, ""},
		"its own framework":  {folders("rails", "ruby"), railsTrick, "rails"},
		"no folders":         {nil, gitLesson, ""},
	} {
		verdict := decide(train(t, c.folders, nil).Calibrate(dial, nil), c.drop)
		if got := filedIn(verdict); got != c.want {
			t.Errorf("%s: filed in %q, want %q: %+v", name, got, c.want, verdict)
		}
	}
}

func TestAMisfitComesWithANameForItsFolder(t *testing.T) {
	judge := train(t, folders("git", "vim"), nil).Calibrate(dial, nil)
	for name, c := range map[string]struct {
		drop classify.Input
		want string
	}{
		"a framework, not its language": {railsTrick, "rails"},
		"a tag":                         {classify.Input{Subject: breadTip.Subject, Body: breadTip.Body, Tags: []string{"misc", "Baking"}}, "baking"},
		"a tool, not a repeated word":   {classify.Input{Subject: "Close a channel once", Body: "Closing a closed channel panics, so let the channel's sender close it.\n\n```go\nclose(done)\n```"}, "go"},
		"an unknown language":           {classify.Input{Subject: "Match on a result", Body: "A case expression must cover both variants.\n\n```gleam\ncase parsed {}\n```"}, "gleam"},
		"a name":                        {classify.Input{Subject: "Bury a card in Anki", Body: "A buried card comes back tomorrow, and Anki keeps its interval."}, "anki"},
		"no site that it links to":      {classify.Input{Subject: "Ask before the deadline", Body: "See https://github.com/example/advice for why early questions cost less."}, ""},
	} {
		if got := decide(judge, c.drop); got.NewFolder != c.want || got.None < 0.5 {
			t.Errorf("%s: want %q, got %+v", name, c.want, got)
		}
	}
}

func TestNotesTeachFoldersThatDropsNeverName(t *testing.T) {
	notes := []classify.Example{
		{Folder: "甲", Subject: "索引失效", Body: "查询条件里使用函数会让索引失效，导致全表扫描。"},
		{Folder: "甲", Subject: "慢查询", Body: "打开慢查询日志，找出全表扫描的语句再加索引。"},
		{Folder: "b", Subject: "Pâte trop collante", Body: "Une pâte très hydratée se travaille les mains mouillées, sans ajouter de farine."},
		{Folder: "b", Subject: "Levain paresseux", Body: "Nourrir le levain avec de la farine de seigle fait lever la pâte plus vite."},
	}
	judge := train(t, folders("甲", "b"), notes).Calibrate(dial, nil)
	for want, drop := range map[string]classify.Input{
		"甲": {Subject: "联合索引的顺序", Body: "查询条件跳过第一列时索引失效，又变成全表扫描。"},
		"b": {Subject: "La pate ne leve pas", Body: "Un levain nourri de farine de seigle fait lever les pates hydratees."},
	} {
		if verdict := decide(judge, drop); filedIn(verdict) != want {
			t.Errorf("want %s, got %+v", want, verdict)
		}
	}
}

func TestACorrectionOutweighsTheName(t *testing.T) {
	moved := classify.Example{Subject: gitLesson.Subject, Body: gitLesson.Body, Folder: "rescue", Origin: classify.Reviewed}
	judge := train(t, folders("git", "rescue"), []classify.Example{moved}).Calibrate(dial, nil)
	similar := classify.Input{Subject: "Undo two commits, keeping the changes", Body: "A soft reset in git leaves both commits' files staged.\n\n```sh\ngit reset --soft HEAD~2\n```"}
	unrelated := classify.Input{Subject: "Find who wrote a line with git", Body: "`git blame -w` ignores whitespace when it attributes lines to authors."}
	if a, b := decide(judge, similar), decide(judge, unrelated); filedIn(a) != "rescue" || filedIn(b) != "git" {
		t.Errorf("similar: %+v\nunrelated: %+v", a, b)
	}
}

func TestScopeWithoutAnyEntries(t *testing.T) {
	judge := train(t, folders("git"), nil).Calibrate(dial, nil)
	for body, isEntry := range map[string]bool{
		"We decided to keep the monolith until the spring release. The team will revisit the cost then.": true,
		"Atlas will use Postgres for the job queue. Redis was considered and rejected.":                  true,
		"Nous avons décidé de reporter la migration ; l'équipe garde l'ancien serveur.":                  true,
		gitLesson.Body: false,
		"The build fails silently when the cache is stale. The fix is to run it with the clean flag.": false,
		"La commande échoue sans erreur si le cache est plein : il suffit de le vider.":               false,
	} {
		verdict := decide(judge, classify.Input{Subject: "A note", Body: body, Project: "Atlas"})
		if !verdict.ScopeSure || verdict.ProjectScope > 0.5 != isEntry {
			t.Errorf("%q: %+v", body, verdict)
		}
		if verdict := decide(judge, classify.Input{Subject: "A note", Body: body}); verdict.ProjectScope != 0 {
			t.Errorf("%q has a scope without a project: %+v", body, verdict)
		}
	}
}

// score returns the share of drops that is filed, and the share of those that is wrong.
func score(j *classify.Judge, drops []classify.Example, model func(classify.Example) classify.Consult) (filed, wrong float64) {
	for _, drop := range drops {
		var consult classify.Consult
		if model != nil {
			consult = model(drop)
		}
		if verdict, _ := j.Decide(drop.Input(), nil, consult); verdict.Sure {
			filed++
			if filedIn(verdict) != drop.Folder {
				wrong++
			}
		}
	}
	return filed / float64(len(drops)), wrong / max(filed, 1)
}

func TestTheDialBoundsTheShareWrong(t *testing.T) {
	topics := classifytest.New(1, 10)
	topics.Overlap = 0.4
	classifier, drops := train(t, topics.Folders, topics.Notes(40)), topics.Notes(60)
	before := 0.0
	for _, dial := range []float64{0.02, 0.05, 0.15} {
		filed, wrong := score(classifier.Calibrate(dial, nil), drops, nil)
		if wrong > dial || filed <= before {
			t.Errorf("dial %v: filed %.2f after %.2f, wrong %.3f", dial, filed, before, wrong)
		}
		before = filed
	}
}

func TestShuffledLabelsAreParked(t *testing.T) {
	for _, each := range []int{5, 30} {
		topics := classifytest.New(2, 8)
		notes := topics.Notes(each)
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(notes), func(i, j int) { notes[i].Folder, notes[j].Folder = notes[j].Folder, notes[i].Folder })
		if filed, _ := score(train(t, topics.Folders, notes).Calibrate(dial, nil), topics.Notes(20), nil); filed > 0.02 {
			t.Errorf("%d notes each: filed %.2f", each, filed)
		}
	}
}

func TestOnlyAPersonsOwnNotesCalibrate(t *testing.T) {
	for _, origin := range []classify.Origin{classify.Machine, classify.Reviewed} {
		topics := classifytest.New(3, 5)
		notes := topics.Notes(10)
		for i := range notes {
			notes[i].Origin = origin
		}
		if s := train(t, topics.Folders, notes).Calibrate(dial, nil).Summary(false); s.Trials != 0 || s.Notes != len(notes) {
			t.Errorf("origin %d: %+v", origin, s)
		}
	}
}

func TestTheModelIsWeighedByItsRecord(t *testing.T) {
	topics := classifytest.New(4, 10)
	topics.Overlap = 0.6
	notes, drops := topics.Notes(25), topics.Notes(20)
	classifier := train(t, topics.Folders, notes)
	alone, _ := score(classifier.Calibrate(dial, nil), drops, nil)
	random := rand.New(rand.NewPCG(1, 2))
	for useless, pick := range map[bool]func(classify.Example) string{
		false: func(e classify.Example) string { return strings.TrimPrefix(e.Folder, "Resources/") },
		true:  func(classify.Example) string { return topics.Folders[random.IntN(len(topics.Folders))].Name },
	} {
		model := func(e classify.Example) classify.Consult {
			return func(classify.Question) (classify.Opinion, error) { return classify.Opinion{pick(e): 0.9}, nil }
		}
		opinions := gather(classifier, notes, model)
		judge := classifier.Calibrate(dial, opinions)
		filed, wrong := score(judge, drops, model)
		if s := judge.Summary(true); s.ModelUseless != useless || filed > alone == useless || wrong > dial || len(judge.Wanted(opinions)) > 0 {
			t.Errorf("useless %v: filed %.2f against %.2f alone, wrong %.3f, %+v", useless, filed, alone, wrong, s)
		}
	}
}

func TestAModelMayHaveItsOwnWordForAFolder(t *testing.T) {
	topics := classifytest.New(7, 6)
	topics.Overlap = 0.7
	notes, drops := topics.Notes(25), topics.Notes(20)
	classifier := train(t, topics.Folders, notes)
	words := map[string]string{}
	for f, folder := range topics.Folders {
		words[folder.Path] = strings.Repeat(string(rune('0'+f)), 4)
	}
	model := func(e classify.Example) classify.Consult {
		return func(classify.Question) (classify.Opinion, error) { return classify.Opinion{words[e.Folder]: 0.9}, nil }
	}
	before, _ := score(classifier.Calibrate(dial, nil), drops, model)
	after, wrong := score(classifier.Calibrate(dial, gather(classifier, notes, model)), drops, model)
	if after < before+0.3 || wrong > dial {
		t.Errorf("filed %.2f, then %.2f with %.3f wrong", before, after, wrong)
	}
}

// gather puts to the model what the idle daemon would.
func gather(c *classify.Classifier, notes []classify.Example, model func(classify.Example) classify.Consult) classify.Opinions {
	opinions := classify.Opinions{}
	for _, q := range c.Calibrate(dial, nil).Wanted(opinions) {
		note := notes[slices.IndexFunc(notes, func(e classify.Example) bool { return e.Input().Key() == q.About })]
		opinion, _ := model(note)(q)
		opinions.Record(q, opinion)
	}
	return opinions
}

func TestEmbeddingsSeparateWhatWordsCannot(t *testing.T) {
	topics := classifytest.New(5, 6)
	topics.Overlap = 1
	axis := func(i int) []float32 {
		v := make([]float32, len(topics.Folders))
		v[i%len(v)] = 1
		return v
	}
	notes := topics.Notes(15)
	for i := range notes {
		notes[i].Embedding, topics.Folders[i%6].Embedding = axis(i), axis(i)
	}
	judge, drop := train(t, topics.Folders, notes, axis(0), axis(1)).Calibrate(dial, nil), topics.Note(3)
	with, _ := judge.Decide(drop.Input(), axis(3), nil)
	foreign, _ := judge.Decide(drop.Input(), []float32{1, 2}, nil)
	if filedIn(with) != drop.Folder || foreign.Sure {
		t.Errorf("with its embedding: %+v\nwith another model's: %+v", with, foreign)
	}
}

func TestTrainingIsReproducibleAndSurvivesSaving(t *testing.T) {
	topics := classifytest.New(6, 6)
	notes := topics.Notes(10)
	first := train(t, topics.Folders, notes)
	slices.Reverse(notes)
	saved, _ := first.MarshalBinary()
	again, _ := train(t, topics.Folders, notes).MarshalBinary()
	if !bytes.Equal(saved, again) {
		t.Error("the order of the notes changed the result")
	}
	var loaded classify.Classifier
	if err := loaded.UnmarshalBinary(saved); err != nil {
		t.Fatal(err)
	}
	drop := topics.Note(2).Input()
	if a, b := decide(first.Calibrate(dial, nil), drop), decide(loaded.Calibrate(dial, nil), drop); !reflect.DeepEqual(a, b) {
		t.Errorf("%+v became %+v", a, b)
	}
}

func TestAnyVaultAndDropGiveProbabilities(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching("(git|go|we will|数据库|```sh|\n|[a-c]{1,3}| ){0,30}"))
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"git", "go", "a/go", "数据库", "🙂", "2024", "other"}), 1, 5, rapid.ID).Draw(r, "folders")
		notes := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) classify.Example {
			return classify.Example{
				Subject: text.Draw(r, "subject"), Body: text.Draw(r, "body"), Project: "P",
				Folder: rapid.SampledFrom(append(names, "")).Draw(r, "folder"), Origin: classify.Origin(rapid.IntRange(0, 2).Draw(r, "origin")),
			}
		}), 0, 20).Draw(r, "notes")
		verdict := decide(train(t, folders(names...), notes).Calibrate(dial, nil), classify.Input{Subject: text.Draw(r, "subject"), Body: text.Draw(r, "body"), Project: "P"})
		sum := verdict.None
		for _, o := range verdict.Folders {
			sum += o.Probability
		}
		if !(math.Abs(sum-1) < 1e-9 && verdict.ProjectScope >= 0 && verdict.ProjectScope <= 1) {
			r.Fatalf("%+v", verdict)
		}
	})
}

func FuzzDecide(f *testing.F) {
	judge := train(f, folders("git: version control", "c++", "数据库", "a/b-c"), nil).Calibrate(dial, nil)
	f.Add(gitLesson.Subject, gitLesson.Body)
	f.Add("Go To É", "> ```\n\xff数据库 c++")
	f.Fuzz(func(t *testing.T, subject, body string) {
		if verdict := decide(judge, classify.Input{Subject: subject, Body: body, Project: subject}); !(verdict.None >= 0 && verdict.None <= 1) {
			t.Errorf("%+v", verdict)
		}
	})
}
