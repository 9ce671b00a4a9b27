package demo

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/referee"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

// Organiser is the name of the account that runs a league's events.
const Organiser = "organiser"

const (
	// eventsLength is the time before now that is left to the events, and runningFor how long the last has been on.
	eventsLength = 14 * time.Hour
	runningFor   = 80 * time.Minute

	modeInstaCTF model.Mode = 12
)

var (
	duelPool = []string{"academy", "douze", "hog2", "kffa", "memento", "metl4", "ot", "turbine"}
	flagPool = []string{"dust2", "forge", "hallo", "reissen", "tejen"}

	eventTeams = []string{"Late Shift", "Flag & Run", "Rifle Club", "Die Gurken", "Spawn Points", "No Armour"}
)

const eventRules = `## Fair play

- Be on the server within **ten minutes** of the veto, or the organiser gives a walkover.
- One pause each, of two minutes at most.
- Watchers stay silent.`

// events runs a league's events as their organiser and their players would, through the real operations.
type events struct {
	*League
	ops       ops.Tournaments
	accounts  *account.Directory
	organiser ops.Actor
	// clock is that of the operations. The service that stores matches reads it in the background.
	clock atomic.Pointer[time.Time]
	// running is the event that goes on while the league is served.
	running int64
}

func (e *events) now() time.Time { return *e.clock.Load() }

func (e *events) setTime(t time.Time) { e.clock.Store(&t) }

// holdEvents plays two events to their end, starts a third, and opens two for sign-up. It brings the clock from one time to another.
func (l *League) holdEvents(ctx context.Context, from, until time.Time) error {
	quiet := slog.New(slog.DiscardHandler)
	e := &events{League: l, accounts: account.NewDirectory(l.store, quiet)}
	e.setTime(from)
	operations := ops.New(ops.Config{Store: l.store, Log: publiclog.NewWriter(l.store, quiet), Directory: e.accounts, Now: e.now})
	if err := e.appoint(ctx, operations); err != nil {
		return err
	}

	service := stats.New(l.store, quiet)
	service.Now, service.Hooks = e.now, []stats.Hook{referee.New(l.store, quiet).Count}
	serving, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- service.Run(serving) }()

	l.events = e
	err := e.hold(ctx, service, until)
	stop()
	return errors.Join(err, <-stopped)
}

func (e *events) appoint(ctx context.Context, operations *ops.Service) error {
	if _, err := operations.AddAccount(ctx, ops.TheOperator(), Organiser, auth.GenerateKey().Public()); err != nil {
		return err
	}
	made, err := operations.MakeOrganiser(ctx, ops.TheOperator(), Organiser)
	e.ops, e.organiser = operations.Tournaments(), ops.Identify(e.accounts, ops.Proof{DomainHash: secret.Hash(made.Domain)})
	return err
}

func (e *events) hold(ctx context.Context, service *stats.Service, until time.Time) error {
	newcomer, _ := e.accounts.Lookup(Newcomer)
	began := until.Add(-runningFor)
	play := func(s tournament.Settings, entrants []team, end time.Time) (id int64, err error) {
		s.StartsAt = e.now().Truncate(time.Minute)
		if id, err = e.announce(ctx, s, entrants); err != nil {
			return 0, err
		}
		if err := e.ops.Start(ctx, e.organiser, id); err != nil {
			return 0, err
		}
		return id, e.playUntil(ctx, service, id, end)
	}

	flags := settings("Flag Runners Cup", modeInstaCTF, 3, bracket.Rules{Knockout: bracket.Single, ThirdPlace: true, Pool: flagPool})
	if _, err := play(flags, e.clanTeams(6, flags.TeamSize), began); err != nil {
		return err
	}
	masters := settings("Effic Masters", model.ModeEffic, 1, bracket.Rules{Knockout: bracket.Single, Groups: 2, Advance: 2, Pool: duelPool, Strikes: 1})
	if _, err := play(masters, e.duellists(8), began); err != nil {
		return err
	}

	// The newcomer's veto waits for a visitor, so this event does not end by itself.
	open := settings("Insta Open", model.ModeInsta, 1, bracket.Rules{Knockout: bracket.Double, Pool: duelPool, Strikes: 2, StrikeTime: 24 * time.Hour})
	var err error
	e.setTime(began)
	if e.running, err = play(open, append(e.duellists(13), team{players: []int64{newcomer.ID}}), until); err != nil {
		return err
	}

	e.setTime(until)
	evening := model.DayOf(until).Time().Add(19 * time.Hour)
	weekly := settings("Sunday Duels", model.ModeFFA, 1, bracket.Rules{Knockout: bracket.Single, Pool: duelPool, Strikes: 2})
	weekly.StartsAt, weekly.Capacity, weekly.CheckIn = evening.AddDate(0, 0, 7-int(evening.Weekday())), 16, 0
	if _, err := e.announce(ctx, weekly, e.duellists(6)); err != nil {
		return err
	}
	league := settings("Clan League", modeInstaCTF, 3, bracket.Rules{Pool: flagPool, Strikes: 1, BestOf: bracket.BestOf{Groups: 3}})
	league.StartsAt, league.Capacity = evening.AddDate(0, 0, 12), 8
	teams := e.clanTeams(3, league.TeamSize)
	id, err := e.announce(ctx, league, teams)
	if err != nil {
		return err
	}
	return e.ops.Invite(ctx, e.actor(teams[0].players[0]), id, 1, Newcomer)
}

func settings(title string, mode model.Mode, teamSize int, format bracket.Rules) tournament.Settings {
	s := tournament.Defaults()
	format.BestOf.Final = 3
	s.Title, s.Rules, s.Mode, s.TeamSize, s.Format = title, eventRules, mode, teamSize, format
	return s
}

// team is the accounts of an entrant, the captain first. A single player's has no name.
type team struct {
	name    string
	players []int64
}

// duellists picks among those who duel most.
func (e *events) duellists(count int) (entrants []team) {
	for _, i := range e.random.Perm(count + 3)[:count] {
		entrants = append(entrants, team{players: []int64{e.players[i].id}})
	}
	return entrants
}

func (e *events) clanTeams(count, size int) (teams []team) {
	for i, c := range e.clans[:count] {
		t := team{name: eventTeams[i]}
		for _, member := range c.members[:size] {
			t.players = append(t.players, e.players[member].id)
		}
		teams = append(teams, t)
	}
	return teams
}

func (e *events) actor(accountID int64) ops.Actor {
	entry, _ := e.accounts.ByID(accountID)
	return ops.Identify(e.accounts, ops.Proof{AccountID: entry.ID, KeyID: entry.KeyID()})
}

// announce makes an event, and has the entrants sign up.
func (e *events) announce(ctx context.Context, s tournament.Settings, entrants []team) (int64, error) {
	id, err := e.ops.Create(ctx, e.organiser, s)
	if err != nil {
		return 0, err
	}
	for _, t := range entrants {
		captain := e.actor(t.players[0])
		entrantID, err := e.ops.Enter(ctx, captain, id, t.name)
		if err != nil {
			return 0, err
		}
		for _, accountID := range t.players[1:] {
			mate := e.actor(accountID)
			if err := e.ops.Invite(ctx, captain, id, entrantID, mate.Name); err != nil {
				return 0, err
			}
			if err := e.ops.Answer(ctx, mate, id, entrantID, true); err != nil {
				return 0, err
			}
		}
	}
	return id, nil
}
