package agents

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlServer registers the MCP server in Codex's config.toml. Its table is found by
// parsing, not by marker comments, since Codex itself adds tables between those.
type tomlServer struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
}

func (s tomlServer) install(text string) (string, error) {
	present, err := readServer(text)
	if err != nil || reflect.DeepEqual(present, s) {
		return text, err
	}
	keys, err := toml.Marshal(s)
	if err != nil {
		return "", err
	}
	rest, _ := cutServer(text)
	text = appendBlock(rest, "[mcp_servers.vaultd]\n"+string(keys))
	if _, err := readServer(text); err != nil {
		return "", fmt.Errorf("cannot add [mcp_servers.vaultd]; write each server as a table of its own: %w", err)
	}
	return text, nil
}

func (tomlServer) uninstall(text, original string) (string, error) {
	if _, err := readServer(text); err != nil {
		return "", err
	}
	rest, ours := cutServer(text)
	if _, displaced := cutServer(original); ours != "" && displaced != "" {
		return appendBlock(rest, displaced), nil
	}
	return rest, nil
}

func readServer(text string) (tomlServer, error) {
	var settings struct {
		Servers struct {
			Vaultd tomlServer `toml:"vaultd"`
		} `toml:"mcp_servers"`
	}
	err := toml.Unmarshal([]byte(text), &settings)
	return settings.Servers.Vaultd, err
}

// cutServer takes our table and its subtables out of valid TOML.
func cutServer(text string) (rest, tables string) {
	type span struct{ from, to int }
	var spans []span
	var parser unstable.Parser
	inside := false
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		last := node.Raw
		if node.Kind != unstable.KeyValue {
			var name []string
			for keys := node.Key(); keys.Next(); {
				name, last = append(name, string(keys.Node().Data)), keys.Node().Raw
			}
			if inside = len(name) >= 2 && name[0] == "mcp_servers" && name[1] == "vaultd"; inside {
				spans = append(spans, span{from: strings.LastIndexByte(text[:last.Offset], '\n') + 1})
			}
		}
		if inside {
			spans[len(spans)-1].to = lineEnd(text, int(last.Offset+last.Length))
		}
	}
	rest = text
	for _, s := range slices.Backward(spans) {
		rest, tables = cutBlock(rest, s.from, s.to), text[s.from:s.to]+tables
	}
	return rest, tables
}
