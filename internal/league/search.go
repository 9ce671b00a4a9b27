package league

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/internal/view"
)

const (
	// hitsShown is the most hits of one group among several.
	hitsShown = 20
	// namesTried is how many players each side of "A vs B" is taken for, if it is nobody's name.
	namesTried = 3
)

// How well a name fits what was searched for.
const (
	noHit float64 = iota
	substringHit
	prefixHit
	exactHit
)

// A search is a reading that looks for names.
type search struct {
	*reading
	// events is read for the search, since no snapshot has them. Their places in it serve as ids.
	events []tournament.Summary
}

// Search is [League.Find] in every group.
func (l *League) Search(ctx context.Context, text string) (view.SearchResults, error) {
	return l.Find(ctx, view.SearchQuery{Text: text})
}

// Find looks for text in the names of players, clans, events, servers and maps, ignoring case, and
// among servers' addresses. No character has a special meaning. If nothing fits, it looks for similar names.
func (l *League) Find(ctx context.Context, query view.SearchQuery) (view.SearchResults, error) {
	query.Text = plain(query.Text)
	return answer(ctx, l, func(read *reading) (found view.SearchResults, err error) {
		r := &search{reading: read}
		groups := []view.SearchGroup{query.In}
		if query.In == view.InEveryGroup {
			if query.Text == "" {
				return found, nil
			}
			groups, query.Paging = view.SearchGroups(), model.Paging{Limit: hitsShown}
			if id, err := strconv.ParseInt(strings.TrimPrefix(query.Text, "#"), 10, 64); err == nil && r.index.head(id).counted {
				found.MatchID = id
			}
			if err := r.findPairs(ctx, query.Text, &found); err != nil {
				return found, err
			}
		}
		if slices.Contains(groups, view.InEvents) {
			if r.events, err = r.searchEvents(ctx, ""); err != nil {
				return found, err
			}
		}
		if err := r.findIn(ctx, groups, query, &found); err != nil || found.Count() > 0 {
			return found, err
		}
		found.Similar = true
		return found, r.findIn(ctx, groups, query, &found)
	})
}

// typography undoes what phones and word processors make of punctuation.
var typography = strings.NewReplacer("‘", "'", "’", "'", "´", "'", "“", `"`, "”", `"`, "–", "-", "—", "--", "…", "...")

// plain returns a text in the form in which it is compared.
func plain(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(typography.Replace(text)), " "))
}

func (r *search) findIn(ctx context.Context, groups []view.SearchGroup, query view.SearchQuery, found *view.SearchResults) error {
	found.Totals = make(map[view.SearchGroup]int, len(groups))
	for _, group := range groups {
		hits, err := newRanking(query.Paging)
		if err != nil {
			return err
		}
		if found.Similar {
			r.offerSimilar(hits, group, query.Text)
		} else {
			r.offerHits(hits, group, query)
		}
		page := hits.page()
		if found.Totals[group] = hits.total; group == query.In {
			found.Place = model.WithItems[struct{}](page, nil)
		}
		if !found.Similar && len(page.Items) > 0 && page.Items[0].value == exactHit {
			found.Exact = cmp.Or(found.Exact, group)
		}
		if err := r.showHits(ctx, group, collect(page.Items, placeID), found); err != nil {
			return err
		}
	}
	return nil
}

func (r *search) offerHits(hits *ranking, group view.SearchGroup, query view.SearchQuery) {
	if group == view.InPlayers {
		r.offerPlayers(hits, query.Text)
		return
	}
	for id, names := range r.namesIn(group) {
		fit := max(fitOf(plain(names[0]), query.Text), fitOf(plain(names[1]), query.Text))
		if group == view.InServers {
			fit = max(fit, addressFit(r.servers.at(id), query))
		} else if group == view.InClans && r.clanIDs[query.Text] == id { // by a former tag
			fit = exactHit
		}
		if fit != noHit {
			hits.offer(id, fit)
		}
	}
}

// offerPlayers keeps the directory's order, which is by fit and then by name.
func (r *search) offerPlayers(hits *ranking, text string) {
	exact, exists := r.accounts.Lookup(text) // A former name or a key's finds the account too.
	if exists {
		hits.offer(exact.ID, exactHit)
	}
	for id := range r.accounts.Named(text) {
		if id != exact.ID {
			hits.offer(id, -float64(hits.total))
		}
	}
}

func fitOf(name, text string) float64 {
	switch {
	case name == "" || !strings.Contains(name, text):
		return noHit
	case name == text:
		return exactHit
	case strings.HasPrefix(name, text):
		return prefixHit
	default:
		return substringHit
	}
}

// addressFit finds a server by its host, with or without a port, and by the line that connects to it.
func addressFit(s *model.Server, query view.SearchQuery) float64 {
	words := strings.FieldsFunc(strings.TrimPrefix(strings.TrimPrefix(query.Text, "/"), "connect "), func(r rune) bool { return r == ' ' || r == ':' })
	switch {
	case len(words) == 0 || len(words) > 2 || s.Tenure != model.AtAddress || s.Banned,
		words[0] != s.Addr.Addr().String() && !strings.EqualFold(words[0], s.Host(query.Host)):
		return noHit
	case len(words) == 1:
		return prefixHit
	case words[1] == strconv.Itoa(int(s.Addr.Port())):
		return exactHit
	default:
		return noHit
	}
}

// namesIn yields all that a group holds, each with its name and perhaps a second.
func (r *search) namesIn(group view.SearchGroup) iter.Seq2[int64, [2]string] {
	return func(yield func(int64, [2]string) bool) {
		switch group {
		case view.InPlayers:
			r.accounts.Names()(func(id int64, name string) bool { return yield(id, [2]string{name}) })
		case view.InClans:
			r.clans.all()(func(id int64, c *model.Clan) bool { return yield(id, [2]string{c.Tag, c.Title}) })
		case view.InServers:
			r.servers.all()(func(id int64, s **model.Server) bool {
				return r.leftNoTrace(*s) || (*s).Banned || yield(id, [2]string{(*s).Name})
			})
		case view.InMaps:
			for id := range r.boards.mapUsage.all() { // not those that only uncounted matches name
				if _, hidden := r.hiddenMaps[id]; !hidden && !yield(id, [2]string{r.maps.at(id)}) {
					return
				}
			}
		case view.InEvents:
			slices.All(r.events)(func(i int, t tournament.Summary) bool { return yield(int64(i), [2]string{t.Title}) })
		case view.InEveryGroup:
		}
	}
}

func (r *search) showHits(ctx context.Context, group view.SearchGroup, ids []int64, found *view.SearchResults) error {
	switch group {
	case view.InPlayers:
		accounts, err := r.q.AccountsByID(ctx, ids)
		found.Players = collect(ids, func(id int64) model.Account { return accounts[id] })
		return err
	case view.InClans:
		clans, err := r.q.ClansByID(ctx, ids)
		found.Clans = collect(ids, func(id int64) model.Clan { return clans[id] })
		return err
	case view.InServers:
		found.Servers = collect(ids, func(id int64) model.Server { return r.named(r.servers.at(id)) })
	case view.InMaps:
		found.Maps = collect(ids, r.maps.at)
	case view.InEvents:
		found.Events = collect(ids, func(i int64) tournament.Summary { return r.events[i] })
	case view.InEveryGroup:
	}
	return nil
}

// findPairs reads a text such as "A vs B".
func (r *search) findPairs(ctx context.Context, text string, found *view.SearchResults) error {
	words := strings.Fields(text)
	if len(words) != 3 || !slices.Contains([]string{"v", "vs", "versus", "against"}, strings.TrimSuffix(words[1], ".")) {
		return nil
	}
	left, leftIsExact := r.playersMeantBy(words[0])
	right, rightIsExact := r.playersMeantBy(words[2])
	accounts, err := r.q.AccountsByID(ctx, slices.Concat(left, right))
	if leftIsExact && rightIsExact {
		found.Versus = &[2]model.Account{accounts[left[0]], accounts[right[0]]}
		return err
	}
	for _, a := range left {
		for _, b := range right {
			if a != b {
				found.Pairs = append(found.Pairs, [2]model.Account{accounts[a], accounts[b]})
			}
		}
	}
	return err
}

func (r *search) playersMeantBy(word string) (ids []int64, exact bool) {
	if entry, ok := r.accounts.Lookup(word); ok {
		return []int64{entry.ID}, true
	}
	hits := top(namesTried)
	if r.offerPlayers(hits, word); hits.total == 0 {
		r.offerSimilar(hits, view.InPlayers, word)
	}
	return collect(hits.page().Items, placeID), false
}
