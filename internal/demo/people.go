package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Newcomer is the name of a player who has no matches.
const Newcomer = "newcomer"

type player struct {
	id   int64
	name string
	// skill is in standard deviations, and grows by growth over the history.
	skill, growth float64
	inClan        bool
}

type clan struct {
	model.Clan
	// members are indexes of players.
	members []int
}

// found makes the players, clans, servers and maps.
func (l *League) found(ctx context.Context, config Config, at time.Time) error {
	count := max(config.Matches/10, 80)
	names, accounts := taken{Newcomer: true}, make([]store.NewAccount, count)
	for i := range accounts {
		text := l.playerName()
		if i%3 == 2 && i/3 < len(awkwardNames) {
			text = awkwardNames[i/3]
		}
		name, err := names.claim(l, text, account.ParseName)
		if err != nil {
			return err
		}
		accounts[i] = newAccount(name, at)
		l.players = append(l.players, player{name: name.Display, skill: l.random.NormFloat64(), growth: 0.5 * l.random.NormFloat64()})
	}
	for done := 0; done < count; done += gamesAtOnce {
		end := min(done+gamesAtOnce, count)
		err := l.store.Write(ctx, func(tx *store.Tx) error { return register(ctx, tx, accounts[done:end], l.players[done:end]) })
		if err != nil {
			return err
		}
		config.Progress("registering players", int64(end), int64(count))
	}

	l.maps = slices.Clone(gameMaps)
	for i := range min(config.Matches/2000, 260) {
		l.maps = append(l.maps, fmt.Sprintf("%s_%d", gameMaps[i%len(gameMaps)], 2+i/len(gameMaps)))
	}
	if err := l.foundClans(ctx, max(count/50, 8), at); err != nil {
		return err
	}
	return l.foundServers(ctx, min(max(config.Matches/2000, len(serverNames)), 500), at)
}

// newAccount throws the private key away, so nobody can log in to a demo's account.
func newAccount(name model.Name, at time.Time) store.NewAccount {
	return store.NewAccount{Name: name, PublicKey: auth.GenerateKey().Public().Reveal(), JoinedAt: at}
}

// register stores accounts, and gives each of players its id.
func register(ctx context.Context, tx *store.Tx, accounts []store.NewAccount, players []player) error {
	firstID, err := tx.AddAccounts(ctx, accounts...)
	if err != nil {
		return err
	}
	entries := make([]model.LogEntry, len(accounts))
	for i := range players {
		players[i].id = firstID + int64(i)
		entries[i] = players[i].did(accounts[i].JoinedAt, model.EventRegistered)
	}
	return tx.Log(ctx, entries...)
}

func (p *player) did(at time.Time, event model.LogEvent, params ...string) model.LogEntry {
	return model.LogEntry{At: at, Event: event, ActorID: p.id, Params: params}
}

// admin returns the player who runs the league.
func (l *League) admin() *player { return &l.players[0] }

// foundClans leaves the last clan without members, and so without matches.
func (l *League) foundClans(ctx context.Context, count int, at time.Time) error {
	tags := taken{}
	for i := range count {
		text, title := l.clanName()
		tag, err := tags.claim(l, text, account.ParseTag)
		if err != nil {
			return err
		}
		var c clan
		for size := 5 + l.random.IntN(4); i < count-1 && len(c.members) < size; {
			c.members = append(c.members, l.recruit())
		}
		err = l.store.Write(ctx, func(tx *store.Tx) (err error) {
			if c.Clan, err = tx.AddClan(ctx, tag, title, at); err != nil {
				return err
			}
			entry := l.admin().did(at, model.EventClanFounded)
			entry.ClanID = c.ID
			if err := tx.Log(ctx, entry); err != nil {
				return err
			}
			return l.admit(ctx, tx, c, at, c.members...)
		})
		if err != nil {
			return err
		}
		l.clans = append(l.clans, c)
	}
	return nil
}

// recruit returns a player who was in no clan. The smallest league has more players than clans take.
func (l *League) recruit() int {
	for {
		if i := l.favourite(len(l.players)); !l.players[i].inClan {
			l.players[i].inClan = true
			return i
		}
	}
}

func (l *League) admit(ctx context.Context, tx *store.Tx, c clan, at time.Time, members ...int) error {
	entries := make([]model.LogEntry, len(members))
	for i, member := range members {
		p := l.players[member]
		if err := tx.SetClan(ctx, p.id, c.ID, at); err != nil {
			return err
		}
		entries[i] = l.admin().did(at, model.EventMemberAdded)
		entries[i].TargetID, entries[i].ClanID = p.id, c.ID
	}
	return tx.Log(ctx, entries...)
}

// socialize has someone visit the lobby, and a player change clans.
func (l *League) socialize(ctx context.Context, at time.Time) error {
	visitor := l.players[l.favourite(len(l.players))]
	entries := []model.LogEntry{
		visitor.did(at, model.EventLoggedIn),
		visitor.did(at, model.EventSaid, chatLines[l.random.IntN(len(chatLines))]),
		visitor.did(at, model.EventLobbyLeft),
	}
	from, to := l.twoClans()
	var movers []int
	if len(from.members) > 5 {
		movers, from.members = from.members[:1], from.members[1:]
		to.members = append(to.members, movers...)
	}
	return l.store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Log(ctx, entries...); err != nil {
			return err
		}
		return l.admit(ctx, tx, *to, at, movers...)
	})
}

// twoClans picks different clans that have members.
func (l *League) twoClans() (a, b *clan) {
	active := len(l.clans) - 1
	i := l.favourite(active)
	return &l.clans[i], &l.clans[(i+1+l.random.IntN(min(active-1, 12)))%active]
}

// finish adds what happened last: a newcomer registers, and a match is voided.
func (l *League) finish(ctx context.Context, config Config) error {
	name, err := account.ParseName(Newcomer)
	if err != nil {
		return err
	}
	return l.store.Write(ctx, func(tx *store.Tx) error {
		if err := register(ctx, tx, []store.NewAccount{newAccount(name, config.Now)}, []player{{name: Newcomer}}); err != nil {
			return err
		}
		if err := l.leadClans(ctx, tx, config.Now); err != nil {
			return err
		}
		if err := l.troubleTheStaff(ctx, tx, config.Now); err != nil {
			return err
		}
		voided := int64(config.Matches * 9 / 10)
		if voided == 0 {
			return nil
		}
		if err := tx.VoidMatch(ctx, voided); err != nil {
			return err
		}
		entry := l.admin().did(config.Now, model.EventMatchVoided)
		entry.MatchID = voided
		return tx.Log(ctx, entry)
	})
}
