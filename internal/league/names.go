package league

import (
	"context"
	"maps"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// names is a snapshot's clans, maps and servers, by id.
type names struct {
	// readAt is when all were last read, and not only those that had changed.
	readAt time.Time

	clans        table[model.Clan]
	clanIDs      map[string]int64 // by folded tag, former ones included
	clanRevision int64

	maps    table[string]
	mapIDs  map[string]int64
	lastMap int64
	// hiddenMaps has the names that maps has lost: see [snapshot.hideMaps].
	hiddenMaps map[int64]string

	servers        table[*model.Server]
	serverRevision int64
}

// rereadDue reports whether it is time to read all again, since an edit in SQL leaves no trace to follow.
func (n *names) rereadDue(now time.Time) bool { return now.Sub(n.readAt).Abs() >= rereadEvery }

// withNewNames returns names that have taken in the database's changes, up to a revision at least.
func (n names) withNewNames(ctx context.Context, q store.Queries, revision int64, h hidings, now time.Time) (names, error) {
	if n.rereadDue(now) {
		n = names{readAt: now, clanRevision: -1, serverRevision: -1}
	}
	d := newDraft()
	if err := n.updateClans(ctx, q, d); err != nil {
		return n, err
	}
	n.clanRevision = revision
	if err := n.updateMaps(ctx, q, d); err != nil {
		return n, err
	}
	err := n.updateServers(ctx, q, h, d)
	return n, err
}

func (n *names) updateClans(ctx context.Context, q store.Queries, d draft) error {
	changed, total, err := q.ChangedClans(ctx, n.clanRevision)
	if err != nil || len(changed) == 0 && total == n.clans.size {
		return err
	}
	for _, clan := range changed {
		*n.clans.edit(d, clan.ID) = clan
	}
	if removed := n.clans.size > total; removed && n.clanRevision >= 0 {
		n.clans, n.clanIDs, n.clanRevision = table[model.Clan]{}, nil, -1
		return n.updateClans(ctx, q, d)
	}
	if n.clanIDs, err = q.FormerTags(ctx); err != nil {
		return err
	}
	for id, clan := range n.clans.all() {
		n.clanIDs[model.FoldName(clan.Tag)] = id
	}
	return nil
}

func (n *names) updateMaps(ctx context.Context, q store.Queries, d draft) error {
	added, err := q.MapsAfter(ctx, n.lastMap)
	if err != nil || len(added) == 0 {
		return err
	}
	ids := make(map[string]int64, len(n.mapIDs)+len(added))
	maps.Copy(ids, n.mapIDs)
	for _, m := range added {
		*n.maps.edit(d, m.ID), ids[m.Name], n.lastMap = m.Name, m.ID, m.ID
	}
	n.mapIDs = ids
	return nil
}

func (n *names) updateServers(ctx context.Context, q store.Queries, h hidings, d draft) error {
	changed, revision, err := q.ServersSince(ctx, n.serverRevision)
	if err != nil {
		return err
	}
	for _, server := range changed {
		h.applyToServer(&server)
		*n.servers.edit(d, server.ID) = &server
	}
	n.serverRevision = revision
	return nil
}

func (n *names) clanID(tag string) (int64, error) {
	id, ok := n.clanIDs[model.FoldName(tag)]
	if !ok {
		return 0, model.Errorf(model.NotFound, "there is no clan with the tag %s", tag)
	}
	return id, nil
}

func (n *names) server(id int64) (*model.Server, error) {
	server, ok := n.servers.get(id)
	if !ok {
		return nil, model.Errorf(model.NotFound, "there is no server %d", id)
	}
	return server, nil
}

// hiddenAccounts is the accounts that are on no board, since they are banned or gone.
type hiddenAccounts struct {
	shown []bool // by id
	// banned, accounts and lastID are what the directory had when shown was made.
	banned   map[int64]bool
	accounts int
	lastID   int64
}

func findHidden(accounts *account.Directory) *hiddenAccounts {
	h := &hiddenAccounts{banned: accounts.Banned(), accounts: accounts.Len(), lastID: accounts.LastID()}
	h.shown = make([]bool, h.lastID+1)
	for id := range accounts.Names() {
		if id <= h.lastID { // The directory may have moved on.
			h.shown[id] = !h.banned[id]
		}
	}
	return h
}

// outdated sees every account that has come or gone, since no id is used again.
func (h *hiddenAccounts) outdated(accounts *account.Directory) bool {
	return h.accounts != accounts.Len() || h.lastID != accounts.LastID() || !maps.Equal(h.banned, accounts.Banned())
}

func (h *hiddenAccounts) has(id int64) bool { return id > h.lastID || !h.shown[id] }
