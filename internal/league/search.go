package league

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// hitsShown is the most hits in one group.
const hitsShown = 20

// How well a name fits what was searched for.
const (
	noHit = iota
	substringHit
	prefixHit
	exactHit
)

// Search looks for text in the names of players, clans, servers and maps, ignoring case.
// No character has a special meaning.
func (l *League) Search(ctx context.Context, text string) (view.SearchResults, error) {
	return answer(ctx, l, func(r *reading) (found view.SearchResults, err error) {
		if text = strings.TrimSpace(text); text == "" {
			return found, nil
		}
		if id, err := strconv.ParseInt(strings.TrimPrefix(text, "#"), 10, 64); err == nil && r.index.head(id).counted {
			found.MatchID = id
		}
		if err := r.searchPlayers(ctx, text, &found); err != nil {
			return found, err
		}

		text = strings.ToLower(text)
		clans, servers, maps := newSearch(text), newSearch(text), newSearch(text)
		for id, clan := range r.clans.all() {
			clans.try(id, clan.Tag, clan.Title)
		}
		for id, server := range r.servers.all() {
			if !r.leftNoTrace(*server) {
				servers.try(id, (*server).Name)
			}
		}
		for id := range r.boards.mapUsage.all() { // not those that only uncounted matches name
			maps.try(id, r.maps.at(id))
		}
		found.Servers = collect(servers.hits(&found, view.InServers), func(id int64) model.Server { return r.named(r.servers.at(id)) })
		found.Maps = collect(maps.hits(&found, view.InMaps), r.maps.at)
		clanIDs := clans.hits(&found, view.InClans)
		clansByID, err := r.q.ClansByID(ctx, clanIDs)
		found.Clans = collect(clanIDs, func(id int64) model.Clan { return clansByID[id] })
		return found, err
	})
}

func (r *reading) searchPlayers(ctx context.Context, text string, found *view.SearchResults) error {
	ids := collect(r.accounts.Search(text, hitsShown), func(e account.Entry) int64 { return e.ID })
	if entry, ok := r.accounts.Lookup(text); ok {
		// A former name or a key's finds the account too.
		ids = append([]int64{entry.ID}, slices.DeleteFunc(ids, func(id int64) bool { return id == entry.ID })...)
		found.Exact, found.ExactIn = 1, view.InPlayers
	}
	var pair []int64
	if words := strings.Fields(text); len(words) == 3 && strings.EqualFold(strings.TrimSuffix(words[1], "."), "vs") {
		for _, name := range []string{words[0], words[2]} {
			if entry, ok := r.accounts.Lookup(name); ok {
				pair = append(pair, entry.ID)
			}
		}
	}
	accounts, err := r.q.AccountsByID(ctx, append(pair, ids...))
	found.Players = collect(ids, func(id int64) model.Account { return accounts[id] })
	if len(pair) == 2 {
		found.Versus = &[2]model.Account{accounts[pair[0]], accounts[pair[1]]}
	}
	return err
}

// search ranks the names of one group against a text in lower case.
type search struct {
	text string
	best *ranking
}

func newSearch(text string) *search {
	return &search{text: text, best: top(hitsShown)}
}

// try offers something by the best fit among its names.
func (s *search) try(id int64, names ...string) {
	fit := noHit
	for _, name := range names {
		switch name = strings.ToLower(name); {
		case name == s.text:
			fit = exactHit
		case strings.HasPrefix(name, s.text):
			fit = max(fit, prefixHit)
		case strings.Contains(name, s.text):
			fit = max(fit, substringHit)
		}
	}
	if fit != noHit {
		s.best.offer(id, float64(fit))
	}
}

// hits returns the ids found, and notes the exact ones in found.
func (s *search) hits(found *view.SearchResults, group view.SearchGroup) []int64 {
	places := s.best.page().Items
	for _, p := range places {
		if p.value == exactHit {
			found.Exact, found.ExactIn = found.Exact+1, group
		}
	}
	return collect(places, placeID)
}
