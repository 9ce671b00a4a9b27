package demo

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
)

// The servers that are not simply ranked and online, by index.
const (
	offlineServer = 4 + iota
	unrankedServer
	silentServer // never reports
	unsafeServer // has no matches
)

const (
	liveGames  = 3
	gameLength = 10 * time.Minute
	liveTick   = 5 * time.Second
)

// liveGame is a game under way, whose end is settled already.
type liveGame struct {
	report model.Report
	ends   time.Time
}

// foundServers puts them all on loopback, so that a master that is given this data contacts nobody.
func (l *League) foundServers(ctx context.Context, count int, at time.Time) error {
	facts := make([]model.Server, count)
	for i := range facts {
		description := serverNames[i%len(serverNames)]
		if i >= len(serverNames) {
			description += fmt.Sprintf(" #%d", 1+i/len(serverNames))
		}
		facts[i] = model.Server{
			Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), uint16(10000+10*i)),
			Name: cube.StripColours(description), Ranked: i < unrankedServer || i > unsafeServer,
			RegisteredAt: at, SeenAt: at, LiveAt: at, Canary: model.Canary{VisitAt: at, VerdictAt: at, Verdict: model.VerdictPassed},
			Live: &model.Scoreboard{Description: description, Mode: model.ModeInsta, Map: l.maps[i%len(l.maps)], MaxClients: 24},
		}
	}
	facts[unsafeServer].Canary.Verdict = model.VerdictUnsafe
	return l.store.Write(ctx, func(tx *store.Tx) error {
		changes, err := tx.MergeServers(ctx, facts...)
		if err != nil {
			return err
		}
		l.servers = nil
		var entries []model.LogEntry
		for _, change := range changes {
			l.servers = append(l.servers, change.After)
			if s := change.After; s.Ranked {
				entry := l.admin().did(at, model.EventServerRankedByName, s.Name)
				entry.ServerID = s.ID
				entries = append(entries, entry)
			}
		}
		return tx.Log(ctx, entries...)
	})
}

// server picks the server of a game.
func (l *League) server() model.Server {
	for {
		i := l.favourite(len(l.servers))
		if i != unsafeServer && (i != offlineServer || l.age < 0.9) && (l.servers[i].Ranked || l.chance(0.3)) {
			return l.servers[i]
		}
	}
}

// startGames brings the servers up to now, with games under way on a few.
func (l *League) startGames(ctx context.Context, now time.Time) error {
	for i := range l.servers {
		s := &l.servers[i]
		s.RegisteredAt, s.SeenAt, s.LiveAt = now, now, now
		if i == offlineServer {
			s.RegisteredAt, s.SeenAt, s.LostAt = now.Add(-history/10), now.Add(-history/10), now.Add(-history/11)
		}
		if i != silentServer && i != unsafeServer {
			s.AuthAt, s.ReportAt = s.SeenAt, s.SeenAt
		}
	}
	l.age = 1
	for i := range l.live {
		l.live[i] = l.liveGame(i, now.Add(gameLength*time.Duration(i+1)/(liveGames+1)))
	}
	return l.showGames(ctx, l.servers, now)
}

func (l *League) liveGame(server int, ends time.Time) liveGame {
	for {
		if report := l.game(); report.Board != nil && report.Rows != nil {
			report.ServerID, report.Board.Description = l.servers[server].ID, l.servers[server].Live.Description
			return liveGame{report, ends}
		}
	}
}

// showGames stores servers, the first of which have the live games.
func (l *League) showGames(ctx context.Context, servers []model.Server, now time.Time) error {
	for i, game := range l.live {
		left := game.ends.Sub(now)
		soFar := func(n int) int { return int(float64(n) * (1 - float64(left)/float64(gameLength))) }
		board := *game.report.Board
		board.SecondsLeft, board.Players, board.Teams = int(left.Seconds()), slices.Clone(board.Players), slices.Clone(board.Teams)
		for j := range board.Players {
			p := &board.Players[j]
			p.Frags, p.Deaths, p.Flags = soFar(p.Frags), soFar(p.Deaths), soFar(p.Flags)
		}
		for j := range board.Teams {
			board.Teams[j].Score = soFar(board.Teams[j].Score)
		}
		servers[i].Live, servers[i].LiveAt, servers[i].SeenAt = &board, now, now
	}
	return l.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.MergeServers(ctx, servers...)
		return err
	})
}

// Play keeps the live games going until ctx ends, and reports each to service as it ends.
func (l *League) Play(ctx context.Context, service *stats.Service) error {
	ticker := time.NewTicker(liveTick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-ticker.C:
			if err := l.advance(context.WithoutCancel(ctx), service, now); err != nil {
				return err
			}
		}
	}
}

func (l *League) advance(ctx context.Context, service *stats.Service, now time.Time) error {
	for i, game := range l.live {
		if now.Before(game.ends) {
			continue
		}
		if _, err := service.Record(ctx, game.report); err != nil {
			return err
		}
		l.live[i], l.servers[i].ReportAt = l.liveGame(i, now.Add(gameLength)), now
	}
	return l.showGames(ctx, l.servers[:liveGames], now)
}
