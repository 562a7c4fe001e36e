package embed

import "context"

// Compare returns the cosine between query and each cached text, by the
// text's index.Hash. It reads the file as it is now, so it sees what another
// process has added. A query is never stored.
func (s *Store) Compare(ctx context.Context, query string) (map[string]float64, error) {
	identity, err := s.model.EmbedIdentity(ctx)
	if err != nil {
		return nil, err
	}
	vectors, err := s.model.Embed(ctx, []string{excerpt(query)})
	if err != nil {
		return nil, err
	}
	wanted := header{Tag: s.table.tag, Identity: identity, Dimensions: len(vectors[0])}
	asked, cosines := newRecord("", vectors[0]), map[string]float64{}
	for r := range scan(s.table.path, func(h header) bool { return h == wanted }) {
		cosines[string(r.hash())] = asked.cosine(r)
	}
	return cosines, nil
}

// Cosine compares two texts by their index.Hash, if both are cached.
func (s *Store) Cosine(a, b string) (cosine float64, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first, second := s.table.find(a), s.table.find(b)
	if first == nil || second == nil {
		return 0, false
	}
	return first.cosine(second), true
}
