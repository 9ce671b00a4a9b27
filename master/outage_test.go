package master

import (
	"cmp"
	"context"
	"testing"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/internal/store/storetest"
	"github.com/sauerworld/sauerworld/master/record"
)

// lockDatabase holds the write lock from another connection, as a forgotten shell would.
func lockDatabase(t *testing.T, location string, d time.Duration) {
	t.Helper()
	st, locked := storetest.Open(t, location), make(chan struct{})
	run(t, func(ctx context.Context) error {
		return st.Write(context.WithoutCancel(ctx), func(*store.Tx) error {
			close(locked)
			time.Sleep(d)
			return nil
		})
	})
	<-locked
}

func TestMatchesOutlastADatabaseThatIsLockedForFiveSeconds(t *testing.T) {
	t.Parallel()
	storetest.EachLocation(t, func(t *testing.T, location string) {
		n := startOn(t, withAccounts(t, storetest.Open(t, location)))
		old, keyed := n.duellists(gameAt(t, trusted)), n.keyed(gameAt(t, trusted), auth.GenerateKey()).withDuellists()
		lockDatabase(t, location, 5*time.Second)
		old.say(duelLine)
		keyed.mustStore(keyed.duel())
		old.expect("succstats 1", "succstats 2")
		if len(n.stored()) != 2 {
			t.Errorf("stored %d matches, want 2", len(n.stored()))
		}
	})
}

// troubled is a database that cannot be relied on until a time. If commits is set, it
// stores what it is given all the same, and then hangs without saying so.
type troubled struct {
	Matches
	until   time.Time
	commits bool
}

var errAway = model.Errorf(model.Unavailable, "the database is away")

func (d troubled) try(write func() error) error {
	switch {
	case time.Now().After(d.until):
		return write()
	case d.commits:
		defer time.Sleep(12 * time.Second)
		return cmp.Or(write(), errAway)
	default:
		return errAway
	}
}

func (d troubled) Record(ctx context.Context, report model.Report) (id int64, err error) {
	err = d.try(func() (err error) {
		id, err = d.Matches.Record(ctx, report)
		return err
	})
	return id, err
}

func (d troubled) AddRecord(ctx context.Context, serverID int64, endedAt time.Time, rec *record.Record) (m model.JudgedMatch, err error) {
	err = d.try(func() (err error) {
		m, err = d.Matches.AddRecord(ctx, serverID, endedAt, rec)
		return err
	})
	return m, err
}

func eachTrouble(t *testing.T, lasts time.Duration, test func(*testing.T, *node, *peer)) {
	t.Helper()
	for name, commits := range map[string]bool{"away": false, "COMMIT hangs": true} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, trusted, func(t *testing.T, n *node, p *peer) {
				n.cfg.Matches = troubled{n.cfg.Matches, time.Now().Add(lasts), commits}
				test(t, n, p)
			})
		})
	}
}

func TestReportIsNotDeniedAndIsStoredOnceWhenTheDatabaseIsBack(t *testing.T) {
	const outage = 6 * time.Minute // longer than the time in which a report counts as a repeat
	eachTrouble(t, outage, func(t *testing.T, n *node, p *peer) {
		sent := time.Now()
		p.say(duelLine)
		p.expect("failstats 1 not confirmed yet:", "failstats 2 not confirmed yet:")
		p.login(3, "pix")
		time.Sleep(outage + time.Minute)
		p.quiet()
		if m := n.stored(); len(m) != 1 || m[0].EndedAt.Unix() != sent.Unix() {
			t.Errorf("stored %+v, want one match of %v", m, sent)
		}
	})
}

func TestRecordIsPutOffAndIsStoredOnceWhenTheDatabaseIsBack(t *testing.T) {
	eachTrouble(t, time.Minute, func(t *testing.T, n *node, p *peer) {
		duel := p.duel()
		if answer, told := p.submit(duel); answer != "retryrecord the database is away" || told != nil {
			t.Errorf("got %q, and told %q", answer, told)
		}
		time.Sleep(2 * time.Minute)
		if mustContain(t, p.mustStore(duel), "new ratings"); len(n.stored()) != 1 {
			t.Errorf("stored %d matches", len(n.stored()))
		}
	})
}
