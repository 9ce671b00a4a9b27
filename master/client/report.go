package client

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/master/wire"
)

// maxMapName is the length of the game's strings.
const maxMapName = 260

// Match is a finished game.
type Match struct {
	// Mode is the game's number for the mode, such as 3 for instagib.
	Mode int
	Map  string
	// Players are those with a login, including any who left early.
	Players []Player
}

// Player is one account's result.
type Player struct {
	Login *Login
	Score
}

// Score is a player's frags, deaths, damage, shot damage and flags.
type Score = wire.Score

// Report sends a match. Call it at the start of intermission, while the info
// port still shows the scoreboard, from which the master takes teams and winner.
//
// It returns an outcome for each player, in order: nil if the score is durably
// stored, [ErrRefused] with a reason to show the player, or what kept the score
// from being sent or acknowledged. A login that is lost gives [ErrLinkLost].
// Sending a match again is safe: a Sauerworld master stores it once.
func (c *Client) Report(ctx context.Context, match Match) []error {
	outcomes := make([]error, len(match.Players))
	l, err := c.linkForReport(ctx, match)
	if err != nil {
		return slices.Repeat([]error{err}, len(outcomes))
	}
	var rows []wire.Row
	places := map[uint32]int{}
	for i, p := range match.Players {
		switch {
		case p.Login == nil:
			outcomes[i] = fmt.Errorf("%w: the player has no login", ErrInvalid)
		case p.Login.link != l:
			outcomes[i] = fmt.Errorf("%w since the player logged in", ErrLinkLost)
		default:
			if _, repeated := places[p.Login.id]; repeated {
				outcomes[i] = fmt.Errorf("%w: the login is in the match twice", ErrInvalid)
				continue
			}
			places[p.Login.id] = i
			rows = append(rows, wire.Row{ID: p.Login.id, Name: p.Login.name, Score: p.Score})
		}
	}
	if len(rows) == 0 {
		return outcomes
	}
	replies, err := l.sendReport(ctx, wire.Game{Mode: match.Mode, Map: match.Map}, rows)
	for err == nil && len(places) > 0 {
		var reply rowReply
		if reply, err = await(ctx, l, replies); err == nil {
			outcomes[places[reply.id]] = reply.outcome
			delete(places, reply.id)
		}
	}
	for _, i := range places {
		outcomes[i] = err
	}
	return outcomes
}

func (c *Client) linkForReport(ctx context.Context, match Match) (*link, error) {
	if c.cfg.Port == 0 || c.cfg.Stock {
		return nil, fmt.Errorf("%w: reports need a registered port and a master that stores them", ErrInvalid)
	}
	if err := checkWord("map", match.Map, maxMapName); err != nil {
		return nil, err
	}
	return c.link(ctx)
}

type rowReply struct {
	id      uint32
	outcome error
}

// pendingReport is the one report that a link has under way. Replies name only
// a login, so the next report waits for them all, even if the caller has gone.
type pendingReport struct {
	unanswered map[uint32]bool
	replies    chan rowReply // has room for them all
	watchdog   *time.Timer
}

// sendReport returns a channel that gets one reply for each row.
func (l *link) sendReport(ctx context.Context, game wire.Game, rows []wire.Row) (<-chan rowReply, error) {
	line := wire.AppendStats(nil, game, rows...)
	if len(line) > wire.MaxLine {
		return nil, fmt.Errorf("%w: too many players for one report", ErrInvalid)
	}
	select {
	case l.reporting <- struct{}{}:
	case <-l.lost:
		return nil, l.cause
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	report := &pendingReport{map[uint32]bool{}, make(chan rowReply, len(rows)), l.watchdog()}
	for _, row := range rows {
		report.unanswered[row.ID] = true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.report = report
	l.queue(line)
	return report.replies, nil
}

func (l *link) settleRow(id uint32, outcome error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	report := l.report
	if report == nil || !report.unanswered[id] {
		return
	}
	delete(report.unanswered, id)
	report.replies <- rowReply{id, outcome}
	if len(report.unanswered) == 0 {
		report.watchdog.Stop()
		l.report = nil
		<-l.reporting
	}
}
