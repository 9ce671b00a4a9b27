package history

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/badlines"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// player is what the site knows of one of a file's names.
type player struct {
	// accountID is 0 for a name without an account, until the import begins.
	accountID int64
	erased    bool
	// firstMatch is the time of their first new match, if they have one.
	firstMatch time.Time
}

func (p *player) plays() bool { return !p.firstMatch.IsZero() }

// accounts is the site's accounts, as an import needs them.
type accounts struct {
	// names has each account's own name, by id.
	names map[int64]string
	// byName is by any folded name that leads to an account.
	byName map[string]int64
	// held has the names that no other may look like, by skeleton.
	held map[string]string

	merged    map[int64]int64
	erased    func(model.Name) bool
	unclaimed []store.Unclaimed
}

func readAccounts(ctx context.Context, q store.Queries) (*accounts, error) {
	a, err := readNames(ctx, q, -1)
	if err != nil {
		return nil, err
	}
	hidden, err := q.Hidings(ctx, model.HiddenName)
	if err != nil {
		return nil, err
	}
	for _, h := range hidden {
		if key := model.FoldName(h.Name); a.byName[key] == 0 && a.names[h.ID] != "" {
			a.byName[key] = h.ID
		}
	}
	if a.merged, err = q.MergedAccounts(ctx); err != nil {
		return nil, err
	}
	a.unclaimed, err = q.AllUnclaimed(ctx)
	return a, err
}

// readNames reads the names of the accounts that have changed after a revision, and all that are erased.
func readNames(ctx context.Context, q store.Queries, after int64) (*accounts, error) {
	a := &accounts{names: map[int64]string{}, byName: map[string]int64{}, held: map[string]string{}}
	err := q.EachLogin(ctx, after, func(l store.Login) {
		name := account.FormsOf(l.Name)
		a.names[l.ID], a.byName[name.Key], a.held[name.Skeleton] = l.Name, l.ID, l.Name
	})
	if err != nil {
		return nil, err
	}
	others, err := q.OtherNames(ctx, slices.Collect(maps.Keys(a.names)))
	if err != nil {
		return nil, err
	}
	for id := range a.names {
		for _, other := range others[id] {
			name := account.FormsOf(other.Name)
			if a.byName[name.Key] = cmp.Or(a.byName[name.Key], id); other.PublicKey != "" {
				a.held[name.Skeleton] = other.Name
			}
		}
	}
	a.erased, err = q.ErasedNames(ctx)
	return a, err
}

func (p *Plan) findPlayers(known *accounts) {
	p.players = make([]player, len(p.request.File.Players))
	for i, named := range p.request.File.Players {
		id := known.byName[named.Key]
		p.players[i] = player{accountID: id, erased: id == 0 && known.erased(named.Name)}
	}
	erased := known.erased
	p.erasedNick = func(nick string) bool { return erased(account.FormsOf(nick)) }
}

// sortPlayers finds who of those in the new matches has an account, and who gets one.
// It refuses a new name that looks like another, since only the host can tell whether they are one player.
func (p *Plan) sortPlayers(known *accounts) error {
	var bad badlines.List
	file, inFile, newOnLine := p.request.File, map[int64]bool{}, map[string]int{}
	for i, who := range p.players {
		named := file.Players[i]
		inFile[who.accountID] = true
		switch like := known.held[named.Skeleton]; {
		case !who.plays():
		case who.accountID != 0:
			p.Joined = append(p.Joined, Joined{InFile: named.Display, Account: known.names[who.accountID]})
		case who.erased:
			p.Erased++
		case like != "":
			whose := "the account " + like
			if line := newOnLine[named.Skeleton]; line != 0 {
				whose = fmt.Sprintf("%s on line %d", like, line)
			}
			bad.AddCell(named.Line, file.PlayerColumn, fmt.Errorf("%s is too like %s: write it the same if they are one player, and otherwise rename it", named.Display, whose))
		default:
			known.held[named.Skeleton], newOnLine[named.Skeleton] = named.Display, named.Line
			p.made = append(p.made, i)
		}
	}
	for _, u := range known.unclaimed {
		if p.request.ByGauth && !u.ByGauth && inFile[u.AccountID] {
			p.opened = append(p.opened, u.AccountID)
		}
	}
	p.Made, p.OpenedToGauth = len(p.made), len(p.opened)
	slices.SortFunc(p.Joined, func(a, b Joined) int { return cmp.Compare(model.FoldName(a.InFile), model.FoldName(b.InFile)) })
	return bad.Err()
}

// checkStillFree refuses names that were free at a revision, and have been taken or erased since.
func checkStillFree(ctx context.Context, q store.Queries, made []store.NewAccount, revision int64) error {
	since, err := readNames(ctx, q, revision)
	if err != nil {
		return err
	}
	erasures, err := q.ErasuresAfter(ctx, revision)
	for _, a := range made {
		if since.byName[a.Name.Key] != 0 || since.held[a.Name.Skeleton] != "" || len(erasures) > 0 && since.erased(a.Name) {
			return model.Errorf(model.Conflict, "the name %s was registered while the import ran: run it again", a.Name.Display)
		}
	}
	return err
}
