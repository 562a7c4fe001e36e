package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// table has a row for each feature and a column for each vault.
type table struct {
	columns  []string
	rows     []string
	cells    map[[2]string]string
	failures []error
}

func (t *table) begin(column string) { t.columns = append(t.columns, column) }

// set fills a cell of the current column. A failure does not stop the others.
func (t *table) set(row, value string, err error) {
	if err != nil {
		value, t.failures = "failed", append(t.failures, fmt.Errorf("%s: %w", row, err))
	}
	if t.cells == nil {
		t.cells = map[[2]string]string{}
	}
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	t.cells[[2]string{row, t.columns[len(t.columns)-1]}] = value
	fmt.Fprintf(os.Stderr, "  %-56s %s\n", row, value)
}

// once times a single run.
func (t *table) once(row string, action func() error) {
	start := time.Now()
	err := action()
	t.set(row, spell(time.Since(start)), err)
}

// median times eleven runs, or those that fit in a few seconds.
func (t *table) median(row string, action func() error) {
	const runs, patience = 11, 4 * time.Second
	var times []time.Duration
	for began := time.Now(); len(times) < runs && time.Since(began) < patience; {
		start := time.Now()
		if err := action(); err != nil {
			t.set(row, "", err)
			return
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	t.set(row, spell(times[len(times)/2]), nil)
}

func spell(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func (t *table) markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "| | %s |\n|---|%s\n", strings.Join(t.columns, " | "), strings.Repeat("--:|", len(t.columns)))
	for _, row := range t.rows {
		text.WriteString("| " + row + " |")
		for _, column := range t.columns {
			text.WriteString(" " + t.cells[[2]string{row, column}] + " |")
		}
		text.WriteString("\n")
	}
	return text.String()
}
