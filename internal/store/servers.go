package store

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/sauerworld/sauerworld/internal/model"
)

// serversAtOnce is how many servers go into one statement.
const serversAtOnce = 40

// Server returns the server with that id, or NotFound.
func (q Queries) Server(ctx context.Context, id int64) (model.Server, error) {
	var row serverRow
	if err := q.db(ctx).Where("id = ?", id).Take(&row).Error; err != nil {
		return model.Server{}, found(err, "there is no server %d", id)
	}
	return row.server()
}

// ServerByAddr returns the server with that game port, or NotFound.
func (q Queries) ServerByAddr(ctx context.Context, addr netip.AddrPort) (model.Server, error) {
	var row serverRow
	if err := q.db(ctx).Where("address = ?", addr.String()).Take(&row).Error; err != nil {
		return model.Server{}, found(err, "there is no server at %s", addr)
	}
	return row.server()
}

// ServersByID returns those of the servers that exist, in order of id.
func (q Queries) ServersByID(ctx context.Context, ids []int64) ([]model.Server, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return findServers(q.db(ctx).Where("id IN ?", ids).Order("id"))
}

// Servers returns every server that we have known, in order of id.
func (q Queries) Servers(ctx context.Context) ([]model.Server, error) {
	return findServers(q.db(ctx).Order("id"))
}

// ServersSince returns the servers that changed after a revision, and the revision to ask with next.
func (q Queries) ServersSince(ctx context.Context, revision int64) ([]model.Server, int64, error) {
	var rows []serverRow
	if err := q.db(ctx).Where("revision > ?", revision).Find(&rows).Error; err != nil {
		return nil, revision, failed(err)
	}
	for i := range rows {
		revision = max(revision, rows[i].Revision)
	}
	servers, err := serversOf(rows)
	return servers, revision, err
}

func findServers(query *gorm.DB) ([]model.Server, error) {
	var rows []serverRow
	if err := query.Find(&rows).Error; err != nil {
		return nil, failed(err)
	}
	return serversOf(rows)
}

func serversOf(rows []serverRow) (servers []model.Server, err error) {
	servers = make([]model.Server, len(rows))
	for i := range rows {
		if servers[i], err = rows[i].server(); err != nil {
			return nil, err
		}
	}
	return servers, nil
}

// A ServerChange is one server on either side of a merge. Before.ID is 0 if it is new.
type ServerChange struct{ Before, After model.Server }

// MergeServers adds facts to the stored servers, as [model.Server.Merge] does, and creates those
// at new addresses. Each address may come once. Facts that have Ranked set are of a trusted
// server, which becomes ranked unless an admin has decided otherwise.
func (tx *Tx) MergeServers(ctx context.Context, facts ...model.Server) ([]ServerChange, error) {
	changes := make([]ServerChange, 0, len(facts))
	for batch := range slices.Chunk(facts, serversAtOnce) {
		rows, err := tx.serverRows(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i := range batch {
			change, err := tx.mergeServer(ctx, &rows[i], batch[i])
			if err != nil {
				return nil, err
			}
			changes = append(changes, change)
		}
		if err := tx.db(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&rows).Error; err != nil {
			return nil, failed(err)
		}
	}
	return changes, nil
}

// serverRows returns a row for each server. That of a new one has an unused id and no revision.
func (tx *Tx) serverRows(ctx context.Context, servers []model.Server) ([]serverRow, error) {
	addresses := make([]string, len(servers))
	for i := range servers {
		addresses[i] = servers[i].Addr.String()
	}
	var stored []serverRow
	if err := tx.db(ctx).Where("address IN ?", addresses).Find(&stored).Error; err != nil {
		return nil, failed(err)
	}
	nextID, err := tx.newIDs(ctx, "servers", len(servers)-len(stored))
	if err != nil {
		return nil, err
	}
	rows := make([]serverRow, len(servers))
	for i, address := range addresses {
		if at := slices.IndexFunc(stored, func(r serverRow) bool { return r.Address == address }); at >= 0 {
			rows[i] = stored[at]
			continue
		}
		rows[i] = serverRow{ID: nextID, Address: address}
		nextID++
	}
	return rows, nil
}

func (tx *Tx) mergeServer(ctx context.Context, row *serverRow, facts model.Server) (ServerChange, error) {
	s, err := row.server()
	if err != nil {
		return ServerChange{}, err
	}
	var before model.Server
	if row.Revision != 0 {
		before = s
	}
	s.Merge(facts)
	s.Name = cmp.Or(s.Name, facts.Name, row.Address)
	if !s.Online() {
		s.Live = nil
	}
	if facts.Ranked && !s.Ranked && !s.Lobby && !row.RankedByAdmin {
		s.Ranked = true
		if before.ID != 0 {
			if err := tx.recountServer(ctx, s.ID); err != nil {
				return ServerChange{}, err
			}
		}
	}
	row.Revision = tx.revision
	return ServerChange{Before: before, After: s}, row.set(s)
}

// AddServer asks the masters to check the server at addr, which may be known already.
func (tx *Tx) AddServer(ctx context.Context, addr netip.AddrPort, now time.Time) (model.Server, error) {
	changes, err := tx.MergeServers(ctx, model.Server{Addr: addr, AddedAt: now})
	if err != nil {
		return model.Server{}, err
	}
	return changes[0].After, nil
}

// LobbyBeat is how often a running lobby calls [Tx.RecordLobby].
const LobbyBeat = time.Minute

// RecordLobby lists the lobby at addr, where 127.0.0.1 stands for the master's own host.
// Repeating it keeps the lobby listed even if the masters cannot reach its info port.
func (tx *Tx) RecordLobby(ctx context.Context, addr netip.AddrPort, name string, now time.Time) error {
	_, err := tx.MergeServers(ctx, model.Server{Addr: addr, Name: name, Lobby: true, SeenAt: now})
	return err
}

// SetServerRanked records an admin's decision, which outlasts trust in the server's address.
// It returns NotFound for an unknown server.
func (tx *Tx) SetServerRanked(ctx context.Context, id int64, ranked bool) error {
	s, err := tx.Server(ctx, id)
	if err != nil {
		return err
	}
	err = tx.db(ctx).Exec("UPDATE servers SET ranked = ?, ranked_by_admin = ?, revision = ? WHERE id = ?",
		ranked, true, tx.revision, id).Error
	if err != nil || s.Ranked == ranked {
		return failed(err)
	}
	return tx.recountServer(ctx, id)
}

// recountServer asks for a recomputation if the server has matches whose worth has changed.
func (tx *Tx) recountServer(ctx context.Context, id int64) error {
	played, err := tx.ServerHasMatches(ctx, id)
	if err != nil || !played {
		return err
	}
	return tx.RequestRebuild(ctx)
}
