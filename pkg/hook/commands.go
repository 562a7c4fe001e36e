package hook

import (
	"slices"
	"strings"
)

// Programs by what they do to their operands, PowerShell's among them.
const (
	shells    = "sh bash zsh dash ksh"
	wrappers  = "sudo doas env command builtin exec nohup nice time timeout xargs stdbuf"
	talkers   = "echo printf write-output write-host test [ vaultctl vaultd graphify"
	writers   = "tee touch mkdir truncate chmod chown patch tee-object"
	setters   = "set-content add-content clear-content out-file new-item"
	removers  = "rm rmdir unlink shred trash remove-item del"
	movers    = "mv move-item rename-item"
	copiers   = "cp install rsync ln copy-item"
	searchers = "grep egrep fgrep rg ag awk jq select-string"

	gitWriters = "apply checkout clean merge mv pull rebase reset restore rm stash switch"
	// textOptions take a value that is prose or a pattern, however much it looks like a path.
	textOptions = "-m -am --message --title --body -e --regexp --grep --exclude --exclude-dir -g --glob " +
		"-name -iname -value -itemtype -encoding -pattern"
)

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// call notes what one simple command touches.
func (s *shell) call(words []string) {
	if len(words) == 0 {
		return
	}
	program, arguments := programName(words[0]), words[1:]
	files := operands(arguments)
	switch {
	case among(program, talkers):
	case among(program, wrappers):
		if at := slices.IndexFunc(arguments, startsCommand); at >= 0 {
			s.call(arguments[at:])
		}
	case among(program, shells) && option(arguments, "-c -lc -ec") != "":
		s.run(option(arguments, "-c -lc -ec"))
	case among(program, "pwsh powershell"):
		s.run(asPOSIX(option(arguments, "-c -command")))
	case program == "eval":
		s.run(strings.Join(arguments, " "))
	case among(program, "cd pushd set-location") && len(files) > 0:
		s.touch(mayRead, files[0])
		s.dir = s.guard.absolute(s.dir, files[0])
	case among(program, writers):
		s.touch(writes, files...)
	case among(program, setters) && len(files) > 0:
		s.touch(writes, files[0])
	case among(program, removers):
		s.touch(removes, files...)
	case among(program, movers):
		s.transfer(removes, arguments)
	case among(program, copiers):
		s.transfer(mayRead, arguments)
	case among(program, "sed perl") && slices.ContainsFunc(arguments, editsInPlace):
		s.touch(writes, afterPattern(arguments)...)
	case among(program, searchers+" sed"):
		s.touch(mayRead, afterPattern(arguments)...)
	case program == "git":
		s.git(arguments)
	case program == "find" && findChanges(arguments) && len(files) > 0:
		s.touch(writes, files[0])
	default:
		s.touch(writes, outputOf(program, arguments))
		s.touch(mayRead, files...)
	}
}

// transfer notes a copy or a move: the last operand is written, unless an option names the target.
func (s *shell) transfer(source effect, arguments []string) {
	files, target := operands(arguments), option(arguments, "-t --target-directory -destination")
	if target == "" && len(files) > 0 {
		target = files[len(files)-1]
	}
	s.touch(writes, target)
	s.touch(source, slices.DeleteFunc(files, func(file string) bool { return file == target })...)
}

func (s shell) git(arguments []string) {
	if len(arguments) > 2 && arguments[0] == "-C" {
		s.touch(mayRead, arguments[1])
		s.dir, arguments = s.guard.absolute(s.dir, arguments[1]), arguments[2:]
	}
	if words := operands(arguments); len(words) > 0 && among(words[0], gitWriters) {
		s.touch(writes, append(words[1:], ".")...)
	}
}

// outputOf returns the file or folder that an option tells a program to write.
func outputOf(program string, arguments []string) string {
	switch program {
	case "dd":
		return option(arguments, "of")
	case "curl", "wget", "sort", "pandoc":
		return option(arguments, "-o --output")
	case "unzip":
		return option(arguments, "-d")
	case "tar":
		if len(arguments) > 0 && strings.HasPrefix(strings.TrimPrefix(arguments[0], "-"), "x") {
			return option(arguments, "-c --directory")
		}
	}
	return ""
}

// operands leaves out options, and the values of those that take text.
func operands(arguments []string) []string {
	var found []string
	for i, argument := range arguments {
		if !strings.HasPrefix(argument, "-") && (i == 0 || !takesText(arguments[i-1])) {
			found = append(found, argument)
		}
	}
	return found
}

// takesText ignores case only in PowerShell's long names, since -e and -E differ.
func takesText(name string) bool {
	return among(name, textOptions) || len(name) > 3 && among(strings.ToLower(name), textOptions)
}

// afterPattern returns the files of a program whose first operand is a pattern or a script.
func afterPattern(arguments []string) []string {
	files := operands(arguments)
	if len(files) == 0 || slices.Contains(arguments, "-e") || slices.Contains(arguments, "--regexp") {
		return files
	}
	return files[1:]
}

// option returns the value of the first of some lower-case options, given as "name value" or "name=value".
func option(arguments []string, names string) string {
	for i, argument := range arguments {
		switch name, value, joined := strings.Cut(argument, "="); {
		case !among(strings.ToLower(name), names):
		case joined:
			return value
		case i+1 < len(arguments):
			return arguments[i+1]
		}
	}
	return ""
}

// startsCommand tells a wrapped command from the wrapper's options, durations and variables.
func startsCommand(word string) bool {
	return word != "" && !strings.ContainsAny(word[:1], "-{0123456789") && !strings.Contains(word, "=")
}

func editsInPlace(argument string) bool {
	flags, _, _ := strings.Cut(argument, ".")
	return strings.HasPrefix(argument, "--in-place") || len(flags) <= 4 && strings.HasPrefix(flags, "-") && strings.Contains(flags, "i")
}

func findChanges(arguments []string) bool {
	return slices.Contains(arguments, "-delete") || among(option(arguments, "-exec"), removers+" "+movers+" "+writers)
}
