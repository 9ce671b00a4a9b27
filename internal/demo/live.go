package demo

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record"
)

const (
	liveGames  = 3
	gameLength = 10 * time.Minute
	liveTick   = 5 * time.Second
)

// liveGame is a game under way, whose whole record is written already. Its pauses take no time.
type liveGame struct {
	record *record.Record
	began  time.Time
}

// startLiveGame returns a game that is a share of the way through.
func (l *League) startLiveGame(now time.Time, share float64) liveGame {
	game := liveGame{record: l.record(l.table())}
	game.began = now.Add(-time.Duration(share * float64(game.length())))
	return game
}

func (g liveGame) length() time.Duration {
	return g.record.Events[len(g.record.Events)-1].At.Duration()
}

// board returns what the server's info port would show.
func (g liveGame) board(description string, now time.Time) *model.Scoreboard {
	rec, clock := g.record, now.Sub(g.began)
	board := &model.Scoreboard{Description: description, Mode: model.Mode(rec.Mode), Map: rec.Map, MaxClients: maxClients}
	lines, playing := make([]model.BoardPlayer, len(rec.Players)), make([]bool, len(rec.Players))
	for _, team := range rec.Teams {
		board.Teams = append(board.Teams, model.Team{Name: team})
	}
	limit := rec.Limit
	for _, e := range rec.Events {
		if e.At.Duration() > clock {
			break
		}
		switch line := &lines[e.Player]; e.Kind {
		case record.Play, record.Leave:
			if playing[e.Player] = e.Kind == record.Play; playing[e.Player] && rec.Players[e.Player].Same.IsPlayer() {
				*line = lines[rec.Players[e.Player].Same]
			}
		case record.SetTeam:
			line.Team = rec.Teams[e.Team]
		case record.Death:
			line.Deaths++
			lines[e.By].Frags += int(e.Value)
		case record.ScoreFlag:
			line.Flags += int(e.Value)
		case record.TeamScore:
			board.Teams[e.Team].Score = int(e.Value)
		case record.Lock:
			board.MasterMode = model.MasterMode(e.Value)
		case record.Limit:
			limit = record.Millis(e.Value)
		default:
		}
	}
	board.SecondsLeft = int((limit.Duration() - clock).Seconds())
	for i, line := range lines {
		if p := &rec.Players[i]; playing[i] {
			line.Client = i
			line.Nick, line.Bot, line.Accuracy = p.Nick, p.Bot, model.Score{Damage: p.Damage, ShotDamage: p.ShotDamage}.Percent()
			addLine(board, line)
		}
	}
	return board
}

// soFar returns the record that the server would have sent by now, or nil before the start.
func (g liveGame) soFar(now time.Time) *record.Record {
	rec, clock := *g.record, now.Sub(g.began)
	if clock < record.Start.Duration() {
		return nil
	}
	past := slices.IndexFunc(rec.Events, func(e record.Event) bool { return e.At.Duration() > clock || e.Kind == record.End })
	rec.Final, rec.Events, rec.Players = false, rec.Events[:past], slices.Clone(rec.Players)
	joined := 0
	for _, e := range rec.Events {
		if e.Kind == record.Join {
			rec.Players[e.Player].Client, joined = record.ClientNumber(int(e.Player)), max(joined, int(e.Player)+1)
		}
	}
	rec.Players = rec.Players[:joined]
	return &rec
}

// showGames stores servers, the first of which have the live games.
func (l *League) showGames(ctx context.Context, service *stats.Service, servers []model.Server, now time.Time) error {
	for i, game := range l.live {
		s := &servers[i]
		s.Live, s.LiveAt, s.SeenAt = game.board(s.Live.Description, now), now, now
		if rec := game.soFar(now); rec != nil {
			lineup, err := service.Lineup(ctx, s.ID, rec)
			if err != nil {
				return err
			}
			s.Live = lineup.Label(s.Live)
		}
		s.Live.Mod = modOf(i)
	}
	return l.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.MergeServers(ctx, servers...)
		return err
	})
}

// Play keeps the live games going until ctx ends, and gives service the record of each as it ends.
func (l *League) Play(ctx context.Context, service *stats.Service) error {
	ticker := time.NewTicker(liveTick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-ticker.C:
			if err := l.Advance(context.WithoutCancel(ctx), service, now); err != nil {
				return err
			}
		}
	}
}

// Advance brings the live games, and the running event, up to a time.
func (l *League) Advance(ctx context.Context, service *stats.Service, now time.Time) error {
	for i, game := range l.live {
		if now.Sub(game.began) < game.length() {
			continue
		}
		if _, err := service.AddRecord(ctx, l.servers[i].ID, now, game.record); err != nil {
			return err
		}
		l.live[i], l.servers[i].ReportAt = l.startLiveGame(now, 0), now
	}
	if l.events != nil {
		if err := l.events.advance(ctx, service, now); err != nil {
			return err
		}
	}
	return l.showGames(ctx, service, l.servers[:liveGames], now)
}
