package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
	"github.com/sauerworld/sauerworld/master/wire"
)

// Message is a line of text that the master wants shown to players.
type Message = wire.Message

// Send sends a match's record, which needs [Config.Key] and [Config.Port].
//
// For a record so far it returns once that is queued. For a final one it waits
// for the answer, and nil means that the record may be forgotten. After
// [ErrRefused] or [ErrInvalid], set it aside. After any other error, such as
// [ErrLater], keep it and send it again with its new Age: it is stored once.
func (c *Client) Send(ctx context.Context, r *record.Record) error {
	l, err := c.linkFor(ctx, r)
	if err != nil {
		return err
	}
	answer := l.sendRecord(r)
	if !r.Final {
		return nil
	}
	if _, err := await(ctx, l, answer.done); err != nil {
		return err
	}
	return answer.err
}

// linkFor returns a link on which r can be sent.
func (c *Client) linkFor(ctx context.Context, r *record.Record) (*link, error) {
	if c.cfg.Port == 0 || c.cfg.Key == nil {
		return nil, fmt.Errorf("%w: records need a registered port and a key", ErrInvalid)
	}
	if err := checkRecord(r); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	l, err := c.link(ctx)
	if err != nil {
		return nil, err
	}
	switch err := l.registered(ctx); {
	case errors.Is(err, ErrRefused):
		return nil, fmt.Errorf("%w: the server is not registered: %s", ErrLater, err.Error())
	case err != nil:
		return nil, err
	}
	return l, nil
}

// checkRecord refuses what the lines cannot carry.
func checkRecord(r *record.Record) error {
	if err := r.Check(); err != nil {
		return err
	}
	numbers := make(map[uint16]bool, len(r.Players))
	for i := range r.Players {
		numbers[r.Players[i].Number] = true
	}
	if len(numbers) < len(r.Players) {
		return errors.New("each player needs a number of its own")
	}
	for _, e := range r.Events {
		if e.Kind != record.Login {
			continue
		}
		if p := &r.Players[e.Player]; p.Ticket == "" || p.Name == "" {
			return fmt.Errorf("player %d logs in without a ticket or a name", p.Number)
		}
	}
	return nil
}

// pendingRecord is a final record that awaits its answer.
type pendingRecord struct {
	done     chan struct{} // closed when err is set
	err      error
	watchdog *time.Timer
}

// sendRecord queues r, unless it is under way already. It returns nil for a record so far.
func (l *link) sendRecord(r *record.Record) *pendingRecord {
	l.mu.Lock()
	defer l.mu.Unlock()
	if pending := l.records[r.ID]; pending != nil {
		return pending
	}
	l.out = wire.AppendRecord(l.out, r)
	signal(l.queued)
	if r.Final {
		l.records[r.ID] = &pendingRecord{done: make(chan struct{}), watchdog: l.watchdog()}
	}
	return l.records[r.ID]
}

func (l *link) settleRecord(verb wire.Verb, rest string) {
	id, reason, _ := wire.ParseRecordReply(rest) // no record waits under a bad id
	l.mu.Lock()
	defer l.mu.Unlock()
	pending := l.records[id]
	if pending == nil {
		return
	}
	switch verb {
	case wire.FailRecord:
		pending.err = refusal(reason)
	case wire.RetryRecord:
		pending.err = fmt.Errorf("%w: %s", ErrLater, reason)
	default:
	}
	delete(l.records, id)
	pending.watchdog.Stop()
	close(pending.done)
}
