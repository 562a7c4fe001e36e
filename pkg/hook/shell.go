package hook

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Bounds on what is followed of one command line.
const (
	maxScriptSize = 256 << 10
	maxNesting    = 4
	maxWords      = 1000
)

// unknown stands for the output of a command substitution, which is never run.
const unknown = "\ufffd"

// shell follows a script's working folder and variables without running anything.
type shell struct {
	guard     guard
	dir       string
	variables []string
	nesting   int
	found     *[]access
}

func (g guard) shellAccesses(dir, script string) []access {
	var found []access
	shell{guard: g, dir: dir, variables: g.environment, found: &found}.run(script)
	return found
}

// run follows script in a copy of the shell. What cannot be parsed touches nothing.
func (s shell) run(script string) {
	if s.nesting++; s.nesting > maxNesting || len(script) > maxScriptSize {
		return
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(script), ""); err == nil {
		s.subshell(file.Stmts)
	}
}

func (s shell) subshell(statements []*syntax.Stmt) {
	s.variables = slices.Clip(s.variables)
	for _, statement := range statements {
		syntax.Walk(statement, s.visit)
	}
}

func (s *shell) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		s.subshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		s.subshell(node.Stmts)
		return false
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			s.set(node.Name.Value, node.Value)
		}
	case *syntax.WordIter:
		if len(node.Items) > 0 {
			s.set(node.Name.Value, node.Items[0])
		}
	case *syntax.Redirect:
		switch node.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut:
			s.touch(writes, s.words(node.Word)...)
		case syntax.RdrIn:
			s.touch(reads, s.words(node.Word)...)
		}
	case *syntax.Stmt:
		if call, ok := node.Cmd.(*syntax.CallExpr); ok {
			s.feed(node.Redirs, call)
		}
	case *syntax.CallExpr:
		s.call(s.words(node.Args...))
	}
	return true
}

// feed follows a here-document that a command takes for a script or a patch.
func (s *shell) feed(redirects []*syntax.Redirect, call *syntax.CallExpr) {
	for _, redirect := range redirects {
		if redirect.Hdoc == nil || len(call.Args) != 1 {
			continue
		}
		text, _ := expand.Document(s.expansion(), redirect.Hdoc)
		switch program := programName(call.Args[0].Lit()); {
		case program == "apply_patch":
			s.touch(writes, patchedFiles(text)...)
		case among(program, shells):
			s.run(text)
		}
	}
}

func (s *shell) set(name string, value *syntax.Word) {
	text := strings.Join(s.words(value), " ")
	if len(text) <= maxScriptSize && len(s.variables) < maxWords {
		s.variables = append(s.variables, name+"="+text)
	}
}

func (s *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.ListEnviron(append(slices.Clip(s.variables), "PWD="+s.dir)...),
		CmdSubst: func(output io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(output, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
}

func (s *shell) words(written ...*syntax.Word) []string {
	var words []string
	for word, err := range expand.FieldsSeq(s.expansion(), written...) {
		if err != nil || len(words) == maxWords {
			break
		}
		words = append(words, word)
	}
	return words
}

func (s *shell) touch(effect effect, names ...string) {
	for _, name := range names {
		if name != "" && !strings.HasPrefix(name, unknown) {
			*s.found = append(*s.found, access{effect, s.guard.absolute(s.dir, name)})
		}
	}
}

func programName(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
}
