package store_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// playUpToTheFinal makes a double elimination of accounts, and plays it with every strike until only its grand final is left.
func playUpToTheFinal(c *tournament.Change, accounts []model.Account, now time.Time) error {
	s := tournament.Defaults()
	s.Title, s.StartsAt, s.Format.Knockout, s.Format.Pool = "Cup", now, bracket.Double, tournament.SplitMaps("ot turbine academy douze memento")
	errs := []error{c.Announce(0, s)}
	for _, a := range accounts {
		_, err := c.Enter(a, "")
		errs = append(errs, err)
	}
	errs = append(errs, c.Start(1))
	for number := 1; c.Bracket.Numbered(number).Round.Stage != bracket.GrandFinal; number++ {
		p := c.Bracket.Numbered(number)
		v := p.Veto(now)
		for i, name := range v.Drawn[:4] {
			errs = append(errs, c.Strike(p.Key, []bracket.ID{v.Turn, p.Opponent(v.Turn)}[i%2], name), c.Build())
		}
		errs = append(errs, c.Attach(bracket.Game{Meeting: p.Meeting, MatchID: int64(number), Map: v.Drawn[4], Winner: p.Sides[0]}))
	}
	return errors.Join(errs...)
}

// BenchmarkTournamentOf256 has the most that an event of single games stores: 509 games and 2,036 strikes.
func BenchmarkTournamentOf256(b *testing.B) {
	st, ctx, now := storetest.SQLite(b), b.Context(), time.Now()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	must(st.Write(ctx, func(tx *store.Tx) (err error) {
		accounts := make([]model.Account, bracket.MaxEntrants)
		for i := range accounts {
			accounts[i].ID, err = tx.AddAccounts(ctx, store.NewAccount{Name: account.FormsOf(fmt.Sprint("player", i)), JoinedAt: now})
			must(err)
		}
		_, err = tx.AddTournament(ctx, now, store.ByTheMaster, func(c *tournament.Change) error { return playUpToTheFinal(c, accounts, now) })
		return err
	}))
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			_, err := st.Tournament(ctx, 1)
			must(err)
		}
	})
	b.Run("change", func(b *testing.B) {
		for b.Loop() {
			must(st.Write(ctx, func(tx *store.Tx) error {
				_, err := tx.ChangeTournament(ctx, 1, now, store.ByTheMaster, func(c *tournament.Change) error {
					return c.Walkover("f1-1", c.Bracket.Pairing("f1-1").Sides[1])
				})
				return err
			}))
		}
	})
}
