package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Key documents one setting.
type Key struct {
	Table string
	// Name is empty for a table whose keys the user chooses.
	Name    string
	Default string
	Help    string
}

// Dotted is the key's full name.
func (k Key) Dotted() string { return strings.Trim(k.Table+"."+k.Name, ".") }

// Keys lists every setting in the order of the example file.
func Keys() []Key { return keysOf("", reflect.ValueOf(Default())) }

func keysOf(table string, settings reflect.Value) []Key {
	var keys []Key
	for field, value := range settings.Fields() {
		name, help := field.Tag.Get("toml"), field.Tag.Get("help")
		switch {
		case name == "-":
		case value.Kind() == reflect.Struct:
			keys = append(keys, keysOf(name, value)...)
		case value.Kind() == reflect.Map:
			keys = append(keys, Key{Table: name, Help: help})
		default:
			_, spelled, _ := strings.Cut(assignment(name, value.Interface()), " = ")
			keys = append(keys, Key{Table: table, Name: name, Default: spelled, Help: help})
		}
	}
	return keys
}

// Example returns a config file in which every setting is explained and unset.
func Example() []byte {
	var text strings.Builder
	text.WriteString("# vaultd settings. A running daemon picks up changes by itself.\n")
	table := ""
	for _, key := range Keys() {
		text.WriteString("\n")
		if key.Table != table {
			table = key.Table
			fmt.Fprintf(&text, "[%s]\n", table)
		}
		fmt.Fprintf(&text, "# %s\n", key.Help)
		if key.Name != "" {
			fmt.Fprintf(&text, "# %s = %s\n", key.Name, key.Default)
		}
	}
	return []byte(text.String())
}

func nearestKey(unknown string) string {
	name := unknown[strings.LastIndex(unknown, ".")+1:]
	distance := func(key Key) int { return levenshtein.ComputeDistance(name, cmp.Or(key.Name, key.Table)) }
	return slices.MinFunc(Keys(), func(a, b Key) int { return distance(a) - distance(b) }).Dotted()
}
