package portal

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/demo"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
	"github.com/sauerworld/sauerworld/portal/api"
	"github.com/sauerworld/sauerworld/templates"
	"github.com/sauerworld/sauerworld/templates/link"
)

// The events of [serveDemoEvents].
const (
	demoTeamCup int64 = iota + 1
	demoGroupCup
	demoRunning
	demoOpen
	demoOpenToTeams
)

func serveDemoEvents(tb testing.TB, matches int) *site {
	tb.Helper()
	st := storetest.SQLite(tb)
	must(demo.Generate(tb.Context(), st, demo.Config{Matches: matches, Seed: 1, Now: time.Now(), Events: true}))
	return serve(tb, st)
}

// signInOrganiser is [site.signIn] for an organiser.
func (s *site) signInOrganiser(name string) visitor {
	s.code(name, ops.Player)
	must(s.ops.MakeOrganiser(s.tb.Context(), ops.TheOperator(), name))
	v := s.browser()
	v.enter(must(s.ops.MakeSignInCodeFor(s.tb.Context(), ops.TheOperator(), name)).Code)
	return v
}

// eventForm returns the fields of an event that starts in an hour, with some set otherwise.
func eventForm(changes ...string) (fields []string) {
	form := url.Values{
		"title": {"Winter Cup"}, "mode": {"3"}, "team-size": {"1"}, "format": {"single elimination"}, "strikes": {"2"},
		"time": {time.Now().UTC().Add(time.Hour).Format(templates.TimeLayout)}, "maps": {"ot turbine douze kffa hog2"},
	}
	for i := 0; i < len(changes); i += 2 {
		form.Set(changes[i], changes[i+1])
	}
	for name := range form {
		fields = append(fields, name, form.Get(name))
	}
	return fields
}

// submit posts a form that must work, and returns the page that follows.
func (v visitor) submit(path string, fields ...string) reply {
	v.tb.Helper()
	return v.follow(v.post(path, fields...))
}

// fillEvent starts an event of new accounts, named p1 and up in the order of their seeds, and returns its id.
func (s *site) fillEvent(entrants int, format bracket.Rules) (id int64) {
	ctx, now := s.tb.Context(), time.Now()
	settings := tournament.Settings{Title: "Big Cup", Mode: model.ModeInsta, TeamSize: 1, Format: format, StartsAt: now}
	must(0, s.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.AddTournament(ctx, now, store.ByTheMaster, func(c *tournament.Change) error {
			id = c.ID
			must(0, c.Announce(0, settings))
			for i := range entrants {
				name := fmt.Sprint("p", i+1)
				if !must(model.Exists(second(tx.AccountByName(ctx, name)))) {
					must(tx.AddAccounts(ctx, store.NewAccount{Name: must(account.ParseName(name)), JoinedAt: now}))
				}
				must(c.Enter(must(tx.AccountByName(ctx, name)), ""))
			}
			return c.Start(1)
		})
		return err
	}))
	return id
}

// decideRounds has the first side win each pairing that is ready, so many times over.
func (s *site) decideRounds(id int64, times int) {
	ctx := s.tb.Context()
	for range times {
		must(0, s.store.Write(ctx, func(tx *store.Tx) error {
			return second(tx.ChangeTournament(ctx, id, time.Now(), store.ByTheMaster, func(c *tournament.Change) error {
				for _, p := range c.Bracket.Pairings {
					if p.State == bracket.Ready {
						c.Games = append(c.Games, tournament.Game{State: model.GameCounted, Game: bracket.Game{
							Meeting: p.Meeting, MatchID: int64(p.Number), Map: "ot", Score: [2]int{41, 29}, Winner: p.Sides[0], At: time.Now(),
						}})
					}
				}
				return nil
			}))
		}))
	}
}

// checkEvents holds the API's routes for events to the contract.
func (c contract) checkEvents() {
	c.tb.Helper()
	c.fillEvent(5, bracket.Rules{Knockout: bracket.Double, Groups: 2, Advance: 2})
	events := fetch[api.Events](c.site, link.Events)
	c.check(link.API+link.Events, http.StatusOK)
	for _, list := range [][]api.EventRow{events.Running, events.Open, events.Past.Items} {
		for _, row := range list {
			c.check(link.API+link.Event(row.ID), http.StatusOK)
			for _, p := range fetch[api.Event](c.site, link.Event(row.ID)).Pairings {
				c.check(link.API+link.Pairing(row.ID, p.Key), http.StatusOK)
			}
		}
	}
}

// cards returns the text of each pairing's card on a page, by the pairing's key.
func (r reply) cards() map[string]string {
	cards := map[string]string{}
	for _, piece := range strings.Split(r.body, `<a class="pairing`)[1:] {
		card, _, _ := strings.Cut(piece, "</a>")
		attributes, inside, _ := strings.Cut(card, ">")
		cards[strings.Trim(attributes[strings.LastIndex(attributes, "/")+1:], `"`)] = reply{body: inside}.text()
	}
	return cards
}
