package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// toolInput gathers the fields in which the four agents' tools name files.
type toolInput struct {
	Command string `json:"command"`
	Patch   string `json:"patchText"`

	FilePath  string `json:"file_path"`
	CamelPath string `json:"filePath"`
	Notebook  string `json:"notebook_path"`

	Path    string   `json:"path"`
	DirPath string   `json:"dir_path"`
	Workdir string   `json:"workdir"`
	Pattern string   `json:"pattern"`
	Include []string `json:"include"`
}

// accesses lists what a tool call would touch, as far as its input shows.
func (g guard) accesses(e event) []access {
	var input toolInput
	_ = json.Unmarshal(e.Input, &input) // A field of another type stays empty; the rest are read.
	place := g.absolute(e.Dir, cmp.Or(input.FilePath, input.CamelPath, input.Notebook, input.Path, input.DirPath, input.Workdir))
	each := func(effect effect, dir string, names ...string) []access {
		var all []access
		for _, name := range names {
			all = append(all, access{effect, g.absolute(dir, name)})
		}
		return all
	}

	// A file server's tool is called mcp__SERVER__TOOL.
	parts := strings.Split(strings.ToLower(e.Tool), "__")
	switch parts[len(parts)-1] {
	case "powershell":
		return g.shellAccesses(place, asPOSIX(input.Command))
	case "bash", "run_shell_command":
		found := g.shellAccesses(place, input.Command)
		if g.system == "windows" { // There these tools may run either shell.
			found = append(found, g.shellAccesses(place, asPOSIX(input.Command))...)
		}
		return found
	case "apply_patch", "patch":
		return each(writes, place, patchedFiles(cmp.Or(input.Patch, input.Command))...)
	case "write", "edit", "multiedit", "notebookedit", "write_file", "edit_file", "replace":
		return []access{{writes, place}}
	case "read", "grep", "ls", "list", "read_file", "read_text_file", "grep_search", "list_directory":
		return []access{{reads, place}}
	case "glob":
		return each(reads, place, input.Pattern)
	case "read_many_files":
		return each(reads, place, input.Include...)
	}
	return nil
}

// patchedFiles lists the files that a patch in Codex's format changes.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		header, file, _ := strings.Cut(line, ": ")
		if slices.Contains([]string{"*** Add File", "*** Update File", "*** Delete File", "*** Move to"}, header) {
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}

// asPOSIX respells PowerShell just enough for the shell parser to find its simple commands.
func asPOSIX(script string) string {
	return strings.NewReplacer(`\`, "/", "`", `\`, "$env:", "$", "$Env:", "$").Replace(script)
}
