package search_test

import (
	"strings"
	"testing"
)

func TestRecall(t *testing.T) {
	s, v := searcher(t, map[string]string{
		"git/histories": "# Joining two repositories\n\n```\nfatal: refusing to merge unrelated histories\n```\nPass --allow-unrelated-histories.",
		"go/maps":       "# Writing to a nil map panics\n\nAn assignment to an entry of a nil map is a panic. Call make first.",
		"node/port":     "# EADDRINUSE after a crash\n\nThe old process still holds the port.",
		"py/old":        "---\nsuperseded_by: \"[[new]]\"\n---\npip says: error: externally-managed-environment. Force it.",
		"py/new":        "# Use a virtual environment",
		"db/fr":         "# Verrou\n\nERREUR : impossible d'obtenir un verrou sur la relation « clients ». Réessayer.",
		"db/zh":         "# 连接\n\n错误：无法连接到数据库服务器。先启动服务。",
		"sh/tips":       "# Files\n\nA test that failed may leave a file in the build directory. No such luck with make: the command is not found.",
	})
	v.Write("Diary/today.md", "error: linker command exploded with purple smoke")
	v.Sync()
	noise := strings.Repeat("compiling module\n", 9000)
	for output, want := range map[string]string{
		"Exit code 128\nfatal: refusing to merge unrelated histories":                                       "git/histories",
		noise + "\x1b[31mfatal:\x1b[0m refusing to merge unrelated histories\r\n":                           "git/histories",
		"panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/a.go:5":       "go/maps",
		"Error: listen EADDRINUSE: address already in use :::3000":                                          "node/port",
		"error: externally-managed-environment":                                                             "py/new",
		"ERREUR: impossible d'obtenir un verrou sur la relation « factures »":                               "db/fr",
		"错误：无法连接到数据库服务器":                                                                                    "db/zh",
		"deploy: sync mirror atlas: pull upstream: refusing to merge unrelated histories (exit status 128)": "git/histories",
		"Exit code 1": "",
		"cat: build/x: No such file or directory":                                                       "",
		"bash: make: command not found":                                                                 "",
		"fatal: refusing to fetch into branch 'main' checked out at '/src'":                             "",
		"panic: runtime error: invalid memory address or nil pointer dereference":                       "",
		"ok merge unrelated histories\nok nil map assignment\nok parser\nFAIL: the total is off by one": "",
		"error: linker command exploded with purple smoke":                                              "",
	} {
		lesson, err := s.Recall(t.Context(), output)
		v.Must(err)
		got := ""
		if lesson != nil {
			got = short(lesson.Path)
		}
		if got != want {
			t.Errorf("%q recalled %q, want %q", output[max(0, len(output)-80):], got, want)
		}
	}
}

func TestStaleIndexDoesNotRecallANoteMadePrivate(t *testing.T) {
	const failure = "fatal: refusing to merge unrelated histories"
	s, v := searcher(t, map[string]string{"git/histories": failure})
	for _, wanted := range []bool{true, false} {
		if lesson, err := s.Recall(t.Context(), failure); err != nil || (lesson != nil) != wanted {
			t.Fatalf("recalled %v, %v; want a lesson: %v", lesson, err, wanted)
		}
		if wanted {
			v.Move("Resources/git", "Diary")
		}
	}
}
