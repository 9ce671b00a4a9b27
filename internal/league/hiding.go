package league

import (
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// hidings is the names and matches that the staff have hidden. The store hides what is in the log.
type hidings struct {
	version  store.HidingsVersion
	matches  map[int64]bool
	accounts map[int64]bool
	names    model.HiddenNames
}

// updated returns the hidings as they are now.
func (h hidings) updated(ctx context.Context, q store.Queries) (hidings, error) {
	version, err := q.HidingsVersion(ctx)
	if err != nil || version == h.version {
		return h, err
	}
	stored, err := q.Hidings(ctx, model.HiddenMatch, model.HiddenName)
	h = hidings{version: version, matches: map[int64]bool{}, accounts: map[int64]bool{}}
	for _, one := range stored {
		if one.Kind == model.HiddenMatch {
			h.matches[one.ID] = true
		} else {
			h.accounts[one.ID], h.names = true, h.names.With(one.Name)
		}
	}
	return h, err
}

// applyTo returns a match as it may be shown. An account with a hidden name shows no nickname either.
func (h hidings) applyTo(m *model.Match) *model.Match {
	if h.matches[m.ID] {
		return m.WithoutTexts()
	}
	if len(h.names) == 0 {
		return m
	}
	shown := *m
	shown.Players = slices.Clone(m.Players)
	for i := range shown.Players {
		p := &shown.Players[i]
		if p.Nick = h.names.Mask(p.Nick); h.accounts[p.AccountID] {
			p.Nick = ""
		}
	}
	return &shown
}

// applyToServer takes all texts off a server that is banned, and hidden names off any other's scoreboard.
func (h hidings) applyToServer(s *model.Server) {
	if s.Banned {
		s.Name, s.Live = model.HiddenText, nil
	}
	if s.Live != nil {
		for i := range s.Live.Players {
			s.Live.Players[i].Nick = h.names.Mask(s.Live.Players[i].Nick)
		}
	}
}

// hideMaps takes the name off each map that has only hidden matches, and gives the others theirs back.
func (s *snapshot) hideMaps() {
	if len(s.hidings.matches)+len(s.hiddenMaps) == 0 {
		return
	}
	hiddenMatches := map[int64]int{}
	for id := range s.hidings.matches {
		hiddenMatches[int64(s.index.head(id).mapID)]++
	}
	d := newDraft()
	for id, name := range s.hiddenMaps {
		*s.maps.edit(d, id) = name
	}
	s.hiddenMaps = map[int64]string{}
	for id, count := range hiddenMatches {
		if name, known := s.maps.get(id); known && count == len(s.index.ofMap.at(id)) {
			s.hiddenMaps[id], *s.maps.edit(d, id) = name, model.HiddenText
		}
	}
}
