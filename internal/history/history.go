// Package history brings a file of past matches into the database, all or none.
//
// A plan says which of the file's names have accounts (names.go), and which of its matches the site holds
// already (held.go). The others are then written in short transactions, between which live reports are
// stored as ever. They are part of nothing until one last transaction makes the accounts and the import whole.
package history

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/matchcsv"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// waitPause is how often an import looks whether another has ended.
const waitPause = 250 * time.Millisecond

// Request asks for a file to be imported.
type Request struct {
	File *matchcsv.File
	// Name is the file's, for the list of imports.
	Name string
	// ByGauth lets whoever holds a name on the official master take its unclaimed account.
	ByGauth bool
	// Settle brings the figures up to date, and so removes what is left of dropped imports.
	Settle func(context.Context) error
	// Progress is told how many matches are written.
	Progress func(done, total int64)
}

// Outcome is what an import does.
type Outcome struct {
	// Import is the new import's id, or 0 if no match is new or nothing is written yet.
	Import int64
	// Matches are new, and Held are those that the site had already.
	Matches, Held int
	// Unrated counts the new matches that the rules do not rate, by their reason. That may be a slip in the file.
	Unrated map[model.Unrated]Lines
	// First and Last are when the new matches begin and end.
	First, Last time.Time
	// Joined are the names in the new matches that have an account already.
	Joined []Joined
	// Made counts the names in them that get an account, and Erased those that stay nameless.
	Made, Erased int
	// OpenedToGauth counts the unclaimed accounts of earlier imports that [Request.ByGauth] now applies to.
	OpenedToGauth int
}

// Lines counts some of a file's matches, and has the line of one of them.
type Lines struct{ Count, Example int }

// Joined is a name in a file, and the name that its account has now.
type Joined struct{ InFile, Account string }

// Plan is an import that is ready to be written. Until [Plan.Finish], nothing of it shows anywhere.
type Plan struct {
	Outcome
	request Request

	// revision and imports are as they were when the plan was made.
	revision int64
	imports  []model.Import

	players []player
	// made has the places in players of those who get an account.
	made         []int
	firstAccount int64
	opened       []int64
	// erasedNick reports whether a guest's nickname is the name of an erased account.
	erasedNick func(string) bool
	// fresh has the places of the new matches in the file.
	fresh []int32
	// liveIDs and liveTimes are each in rising order.
	liveIDs, liveTimes []int64
}

// NewPlan works out what importing a file would do, and changes nothing. Names that cannot have
// an account are a [model.Invalid] error.
func NewPlan(ctx context.Context, st *store.Store, request Request) (*Plan, error) {
	p := &Plan{Outcome: Outcome{Unrated: map[model.Unrated]Lines{}}, request: request}
	var err error
	if p.revision, err = st.CurrentRevision(ctx); err != nil {
		return nil, err
	}
	if p.imports, err = st.Imports(ctx); err != nil {
		return nil, err
	}
	known, err := readAccounts(ctx, st.Queries)
	if err != nil {
		return nil, err
	}
	p.findPlayers(known)
	if err := p.respellMaps(ctx, st.Queries); err != nil {
		return nil, err
	}
	if err := p.findFresh(ctx, st.Queries, known); err != nil {
		return nil, err
	}
	if err := p.sortPlayers(known); err != nil || len(p.fresh) == 0 {
		return p, err
	}
	p.liveIDs, p.liveTimes, err = st.LiveArrivals(ctx)
	slices.Sort(p.liveTimes)
	return p, err
}

// respellMaps spells the file's maps as the site does.
func (p *Plan) respellMaps(ctx context.Context, q store.Queries) error {
	maps, err := q.MapsAfter(ctx, 0)
	spellings := map[string]string{}
	for _, m := range maps {
		// Anyone's server can name a map, so only a spelling that the game could have is taken over.
		if key := matchcsv.MapKey(m.Name); m.Name == key || spellings[key] == "" && len(m.Name) == len(key) {
			spellings[key] = m.Name
		}
	}
	for i, name := range p.request.File.Maps {
		if spelling := spellings[matchcsv.MapKey(name)]; spelling != "" {
			p.request.File.Maps[i] = spelling
		}
	}
	return err
}

// errOvertaken means that another import began or ended while a plan was made.
var errOvertaken = errors.New("the plan is out of date")

// Write waits for any other import to end, makes a plan and writes its matches. The caller then
// commits [Plan.Finish], or calls [Plan.Abandon].
func Write(ctx context.Context, st *store.Store, request Request, now func() time.Time) (*Plan, error) {
	for {
		if err := waitForOthers(ctx, st, request.Settle); err != nil {
			return nil, err
		}
		p, err := NewPlan(ctx, st, request)
		if err != nil || p.Matches == 0 {
			return p, err
		}
		if err = p.write(ctx, st, now); err == nil {
			return p, nil
		}
		if p.Abandon(ctx, st); !errors.Is(err, errOvertaken) {
			return nil, err
		}
	}
}

func unfinished(one model.Import) bool { return one.State != model.ImportWhole }

func waitForOthers(ctx context.Context, st *store.Store, settle func(context.Context) error) error {
	for {
		imports, err := st.Imports(ctx)
		if err != nil || !slices.ContainsFunc(imports, unfinished) {
			return err
		}
		if err := settle(ctx); err != nil {
			return err
		}
		if err := retry.Sleep(ctx, waitPause); err != nil {
			return err
		}
	}
}
