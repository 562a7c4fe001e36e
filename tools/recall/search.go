package main

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vaultd/vaultd/pkg/search"
	"github.com/vaultd/vaultd/pkg/terms"
)

// search asks for each note by its title, in a vault of bodies alone: no title,
// file name or folder gives the answer away.
func (b *bench) search(ctx context.Context) error {
	var bodies []note
	var titles []question
	alias := map[string]string{}
	for i, n := range b.notes {
		alias[n.Name] = fmt.Sprintf("n%d", i)
		bodies = append(bodies, note{Name: alias[n.Name], Body: n.Body})
		titles = append(titles, question{n.Subject, alias[n.Name]})
	}
	written, err := readLines[question](b.queries)
	if err != nil {
		return err
	}
	for i := range written {
		written[i].Name = alias[written[i].Name]
	}
	if err := b.rank(ctx, bodies, querySet{"titles", titles}, querySet{"written queries", written}); err != nil {
		return err
	}
	// For queries in other words, every fifth body loses half the words of its title.
	var masked []question
	for i := 0; i < len(bodies); i += 5 {
		bodies[i].Body = without(bodies[i].Body, titles[i].Text)
		masked = append(masked, titles[i])
	}
	return b.rank(ctx, bodies, querySet{"titles, half of whose words left the body", masked})
}

type querySet struct {
	name    string
	queries []question
}

func (b *bench) rank(ctx context.Context, notes []note, sets ...querySet) error {
	if err := plainBM25(ctx, notes, sets); err != nil {
		return err
	}
	return b.eachWay(ctx, notes, func(s search.Searcher, way string) error {
		return meanReciprocalRank(sets, way, func(query string) (paths []string, err error) {
			report, err := s.Search(ctx, search.Query{Text: query})
			if len(report.Notices) > 0 {
				return nil, fmt.Errorf("a channel is missing: %s", report.Notices[0])
			}
			for _, result := range report.Results {
				paths = append(paths, result.Path)
			}
			return paths, err
		})
	})
}

func meanReciprocalRank(sets []querySet, way string, topTen func(query string) ([]string, error)) error {
	for _, set := range sets {
		var mrr mean
		for _, q := range set.queries {
			paths, err := topTen(q.Text)
			if err != nil {
				return err
			}
			if at := slices.Index(paths, note{Name: q.Name}.path()); at >= 0 {
				mrr.add(1 / float64(at+1))
			} else {
				mrr.add(0)
			}
		}
		mrr.print(fmt.Sprintf("MRR@10, %s, %s", set.name, way))
	}
	return nil
}

// plainBM25 is the baseline: FTS5 with Porter stemming, on any word of the query.
func plainBM25(ctx context.Context, notes []note, sets []querySet) error {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, `CREATE VIRTUAL TABLE t USING fts5 (path UNINDEXED, body, tokenize = porter)`); err != nil {
		return err
	}
	for _, n := range notes {
		if _, err := db.ExecContext(ctx, `INSERT INTO t VALUES (?, ?)`, n.path(), n.Body); err != nil {
			return err
		}
	}
	return meanReciprocalRank(sets, "plain BM25", func(query string) ([]string, error) {
		var paths string
		err := db.QueryRowContext(ctx, `SELECT coalesce(group_concat(path, ' '), '') FROM (SELECT path FROM t WHERE t MATCH ? ORDER BY rank LIMIT 10)`,
			`"`+strings.Join(strings.FieldsFunc(query, isSeparator), `" OR "`)+`"`).Scan(&paths)
		return strings.Fields(paths), err
	})
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// without removes from body every other topical word of the title, in any form.
func without(body, title string) string {
	var stemmer terms.Stemmer
	var banned []string
	for i, term := range slices.DeleteFunc(terms.Split(title), terms.IsFunctionWord) {
		if i%2 == 0 {
			banned = append(banned, stemmer.Stem(term))
		}
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(body), func(word string) bool {
		return slices.ContainsFunc(terms.Split(word), func(term string) bool {
			return slices.Contains(banned, stemmer.Stem(term))
		})
	}), " ")
}
