package index_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vaultd/vaultd/pkg/index/indextest"
)

const (
	english = "The worker pool is drained before a deploy, so set the grace period to 30 seconds and pass -d to the launcher. " +
		"Jobs that are still running after that are retried by the next worker, which picks them up from the shared queue."
	french = "Le cache est vidé à chaque déploiement, il faut donc le préchauffer avec le script prévu avant de rouvrir le trafic. " +
		"Les premières requêtes sont lentes quand on oublie cette étape et les sondes de santé échouent."
	chinese = "部署之前需要先清空任务队列，然后把宽限时间设置为三十秒，仍在运行的任务会由下一个工作进程重新执行。"
)

func TestNearDuplicate(t *testing.T) {
	v := indextest.New(t, map[string]string{
		"Resources/a/en.md": "---\ntags: [x]\n---\n# Draining on Node 18\n\n## Context\n\n" + english + "\n\n## Related\n\n- [[fr]]: quoted words 99\n",
		"Resources/a/fr.md": "# Cache\n\nTexte réécrit.\n\n> [!quote]- Original\n> " + french,
		"Resources/a/zh.md": "# 部署\n\n" + chinese,
		"Resources/a/ok.md": "# Tabs\n\nUse them.",
		"Diary/private.md":  "# Mine\n\n" + strings.ToUpper(french) + " 12",
	})
	const subject = "Draining on Node 18"
	for _, c := range []struct{ name, subject, body, want string }{
		{"reflowed", subject, strings.ReplaceAll(english, ", ", "\n"), "en"},
		{"a word changed, new subject", "Deploys and pools", strings.Replace(english, "shared", "common", 1), "en"},
		{"no accents", "Cache", strings.ReplaceAll(french, "é", "e"), "fr"},
		{"a character changed", "部署", strings.Replace(chinese, "然后", "之后", 1), "zh"},
		{"short", "Tabs", "use them!", "ok"},
		{"short, other subject", "Feature toggles", "Use them.", ""},
		{"number", subject, strings.Replace(english, "30", "60", 1), ""},
		{"sign", subject, strings.Replace(english, "30", "-30", 1), ""},
		{"unit", subject, strings.Replace(english, "seconds", "minutes", 1), ""},
		{"number in the subject", "Draining on Node 20", english, ""},
		{"case of a flag", subject, strings.Replace(english, "-d", "-D", 1), ""},
		{"negation", subject, strings.Replace(english, "are retried", "aren’t retried", 1), ""},
		{"negating prefix", subject, strings.Replace(english, "shared", "unshared", 1), ""},
		{"French negation", "Cache", strings.Replace(french, "est vidé", "n'est plus vidé", 1), ""},
		{"Chinese negation", "部署", strings.Replace(chinese, "会由", "不会由", 1), ""},
		{"Chinese number", "部署", strings.Replace(chinese, "三十", "六十", 1), ""},
		{"says more", subject, english + " The scheduler keeps its own list, which has to be emptied by hand as well.", ""},
		{"private", "Mine", french + " 12", ""},
	} {
		got, err := v.Index.NearDuplicate(t.Context(), c.subject, c.body)
		v.Must(err)
		equal(t, c.name, strings.TrimSuffix(strings.TrimPrefix(got, "Resources/a/"), ".md"), c.want)
	}
}

func TestDuplicateIsFoundAmongNotesOfOneTemplate(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("Resources/a/%d.md", i)] = fmt.Sprintf("# Pool\n%s Seen on host %d.", english, i)
	}
	v := indextest.New(t, files)
	got, err := v.Index.NearDuplicate(t.Context(), "Pool", english+" Seen on host 0.")
	v.Must(err)
	equal(t, "original", got, "Resources/a/0.md")
}
