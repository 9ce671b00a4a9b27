package league

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// maxCatchUp is the number of new matches past which reading all cards is quicker than finding the changed ones.
const maxCatchUp = 20_000

// mirror is the part of the database that lists are ordered by. Every step of an update can be
// repeated, and revision moves last, so one that fails halfway is simply made again.
type mirror struct {
	revision int64
	tally    store.Tally
	// boards is nil until the first update.
	boards  *boards
	history *history
	// hidden says, by id, which accounts are banned.
	hidden []bool

	clans   register[model.Clan]
	maps    register[string]
	servers map[int64]*model.Server
	// serverRevision is that of the last change to a server.
	serverRevision int64
}

// register is a table that only grows, by ids that run from 1.
type register[T any] struct {
	items []T
	ids   map[string]int64
}

func (r *register[T]) add(key string, item T) {
	if r.ids == nil {
		r.ids = make(map[string]int64)
	}
	r.items = append(r.items, item)
	r.ids[key] = r.last()
}

func (r *register[T]) last() int64 { return int64(len(r.items)) }

// at returns the zero item for an id that is not known yet.
func (r *register[T]) at(id int64) (item T) {
	if id >= 1 && id <= r.last() {
		item = r.items[id-1]
	}
	return item
}

func (m *mirror) covers(revision int64, today model.Day) bool {
	return m.boards != nil && m.revision >= revision && m.boards.today >= today
}

func (m *mirror) update(ctx context.Context, q store.Queries, accounts *account.Directory, today model.Day) error {
	revision, err := q.CurrentRevision(ctx)
	if err != nil {
		return err
	}
	if err := m.updateNames(ctx, q); err != nil {
		return err
	}
	tally, err := q.Tally(ctx)
	if err != nil {
		return err
	}
	if err := m.updateHistory(ctx, q, tally); err != nil {
		return err
	}
	if err := m.updateBoards(ctx, q, tally, today); err != nil {
		return err
	}
	if err := accounts.Refresh(ctx); err != nil {
		return err
	}
	clear(m.hidden)
	for id := range accounts.Banned() {
		m.hidden = append(m.hidden, make([]bool, max(int(id)+1-len(m.hidden), 0))...)
		m.hidden[id] = true
	}
	m.revision, m.tally = revision, tally
	return nil
}

func (m *mirror) updateNames(ctx context.Context, q store.Queries) error {
	clans, err := q.ClansAfter(ctx, m.clans.last())
	if err != nil {
		return err
	}
	for _, clan := range clans {
		m.clans.add(model.FoldName(clan.Tag), clan)
	}
	maps, err := q.MapsAfter(ctx, m.maps.last())
	if err != nil {
		return err
	}
	for _, row := range maps {
		m.maps.add(row.Name, row.Name)
	}
	servers, revision, err := q.ServersSince(ctx, m.serverRevision)
	if err != nil {
		return err
	}
	if m.servers == nil {
		m.servers = make(map[int64]*model.Server, len(servers))
	}
	for _, server := range servers {
		m.servers[server.ID] = &server
	}
	m.serverRevision = revision
	return nil
}

func (m *mirror) updateBoards(ctx context.Context, q store.Queries, tally store.Tally, today model.Day) error {
	switch {
	case m.boards == nil, m.boards.today < today, tally.Built != m.tally.Built, tally.LastMatch > m.tally.LastMatch+maxCatchUp:
		boards, err := loadBoards(ctx, q, tally.Shelf, today)
		if err != nil {
			return err
		}
		m.boards = boards
	case tally.LastMatch > m.tally.LastMatch:
		keys, err := q.CardsChanged(ctx, m.tally.LastMatch, tally.LastMatch)
		if err != nil {
			return err
		}
		if err := q.EachCardOf(ctx, tally.Shelf, keys, m.boards.enter); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) updateHistory(ctx context.Context, q store.Queries, tally store.Tally) error {
	h := m.history
	if h == nil || tally.Built != m.tally.Built { // a match may have been voided
		h = newHistory(tally.LastMatch)
	}
	if err := q.EachMatchHead(ctx, h.last(), h.add); err != nil {
		return err
	}
	m.history = h
	return nil
}

func (m *mirror) isHidden(accountID int64) bool {
	return accountID < int64(len(m.hidden)) && m.hidden[accountID]
}

func (m *mirror) clanID(tag string) (int64, error) {
	id, ok := m.clans.ids[model.FoldName(tag)]
	if !ok {
		return 0, model.Errorf(model.NotFound, "there is no clan with the tag %s", tag)
	}
	return id, nil
}

func (m *mirror) mapID(name string) (int64, error) {
	id, ok := m.maps.ids[name]
	if !ok {
		return 0, model.Errorf(model.NotFound, "no match has been played on a map named %s", name)
	}
	return id, nil
}

func (m *mirror) server(id int64) (*model.Server, error) {
	server, ok := m.servers[id]
	if !ok {
		return nil, model.Errorf(model.NotFound, "there is no server %d", id)
	}
	return server, nil
}
