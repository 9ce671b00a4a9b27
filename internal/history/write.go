package history

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Each commit rewrites a page of the index by account for nearly every player in it, so steps are as large as they can be
// while live reports wait no longer than about stepTime.
const (
	fewestRows, mostRows = 5000, 120_000
	stepTime             = time.Second
	// stepPause lets the writers of another process in, which SQLite does not queue.
	stepPause = 50 * time.Millisecond
)

// write stores the plan's matches, a step at a time.
func (p *Plan) write(ctx context.Context, st *store.Store, now func() time.Time) error {
	begun, err := p.begin(ctx, st, now())
	if err != nil {
		return err
	}
	var step []*model.Match
	rows, wanted := 0, fewestRows
	for done, at := range p.fresh {
		m := p.match(int(at))
		m.ID, m.ImportID = begun.FirstMatch+int64(done), begun.ID
		if step, rows = append(step, m), rows+len(m.Players); rows < wanted && done < len(p.fresh)-1 {
			continue
		}
		start := time.Now()
		if err := st.Write(ctx, func(tx *store.Tx) error { return tx.AddImportedMatches(ctx, begun.ID, step, now()) }); err != nil {
			return err
		}
		fitting := int(time.Duration(rows) * stepTime / max(time.Since(start), 1))
		wanted = max(min(fitting, 2*wanted, mostRows), fewestRows)
		p.request.Progress(int64(done+1), begun.Matches)
		if err := retry.Sleep(ctx, stepPause); err != nil {
			return err
		}
		step, rows = step[:0], 0
	}
	return nil
}

// begin stores the import, and gives each new player an id. An erased player gets one that no account will
// have, so that their opponents' matches are as they would be had the erasure come after the import.
func (p *Plan) begin(ctx context.Context, st *store.Store, now time.Time) (begun model.Import, err error) {
	err = st.Write(ctx, func(tx *store.Tx) error {
		imports, err := tx.Imports(ctx)
		if err != nil {
			return err
		}
		if !slices.Equal(imports, p.imports) || slices.ContainsFunc(imports, unfinished) {
			return errOvertaken
		}
		begun, p.firstAccount, err = tx.BeginImport(ctx, p.request.Name, p.Matches, p.Made+p.Erased, now)
		return err
	})
	if err != nil {
		return begun, err
	}
	p.Import = begun.ID
	next := p.firstAccount
	for _, at := range p.made {
		p.players[at].accountID, next = next, next+1
	}
	for i := range p.players {
		if who := &p.players[i]; who.erased && who.plays() {
			who.accountID, next = next, next+1
		}
	}
	return begun, nil
}

// match returns the facts of one of the file's matches.
func (p *Plan) match(at int) *model.Match {
	m := p.request.File.Match(at)
	for i := range m.Players {
		row := &m.Players[i]
		if row.AccountID == 0 {
			if p.erasedNick(row.Nick) {
				row.Nick = model.Erased
			}
			continue
		}
		row.AccountID = p.players[row.AccountID-1].accountID
		if slices.ContainsFunc(m.Players[:i], func(other model.Participant) bool { return other.AccountID == row.AccountID }) {
			row.AccountID, row.Nick = 0, "second account" // Two of the file's names have been merged.
		}
	}
	// Counting the arrivals before it puts a match one place off at most for each that had a wrong clock.
	if before := sort.Search(len(p.liveTimes), func(i int) bool { return p.liveTimes[i] > m.EndedAt.Unix() }); before > 0 {
		m.Follows = p.liveIDs[before-1]
	}
	judge.FromHistory(m)
	return m
}

// Changes reports whether there is anything for [Plan.Finish] to do.
func (p *Plan) Changes() bool { return p.Matches > 0 || p.OpenedToGauth > 0 }

// Finish makes the new accounts, and the written matches part of history. Totals and ratings are then
// due to be rebuilt. It returns Conflict if one of the new names has been taken since the plan was made.
func (p *Plan) Finish(ctx context.Context, tx *store.Tx, now time.Time) error {
	if err := tx.OpenToGauth(ctx, p.opened); err != nil || p.Matches == 0 {
		return err
	}
	accounts := make([]store.NewAccount, len(p.made))
	for i, at := range p.made {
		accounts[i] = store.NewAccount{Name: p.request.File.Players[at].Name, JoinedAt: p.players[at].firstMatch}
	}
	if err := checkStillFree(ctx, tx.Queries, accounts, p.revision); err != nil {
		return err
	}
	if err := tx.AddUnclaimed(ctx, p.firstAccount, accounts, p.request.ByGauth); err != nil {
		return err
	}
	return tx.FinishImport(ctx, p.Import, now)
}

// Abandon has what was written removed, even if ctx has ended. Should that fail, the import's lease runs out instead.
func (p *Plan) Abandon(ctx context.Context, st *store.Store) {
	if p.Import == 0 {
		return
	}
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	_ = st.Write(ctx, func(tx *store.Tx) error { return tx.AbandonImport(ctx, p.Import) })
}
