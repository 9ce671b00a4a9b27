package store

import (
	"context"
	"net/netip"

	"gorm.io/gorm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Server returns the server with that id, or NotFound.
func (q Queries) Server(ctx context.Context, id int64) (model.Server, error) {
	var row serverRow
	if err := q.db(ctx).Where("id = ?", id).Take(&row).Error; err != nil {
		return model.Server{}, found(err, "there is no server %d", id)
	}
	return row.server()
}

// ServerByAddr returns the server that is at that game port, or was the last to be there, or NotFound.
func (q Queries) ServerByAddr(ctx context.Context, addr netip.AddrPort) (model.Server, error) {
	var row serverRow
	if err := q.db(ctx).Where("address = ?", addr.String()).Order("tenure, seen_at DESC").Take(&row).Error; err != nil {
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

// EachServerIdentity visits every server, with only its ID, Key, Addr and Tenure.
func (q Queries) EachServerIdentity(ctx context.Context, visit func(model.Server)) error {
	var row serverRow
	targets := []any{&row.ID, &row.KeyHash, &row.Address, &row.Tenure}
	return q.each(ctx, "SELECT id, key_hash, address, tenure FROM servers", targets, func() error {
		s, err := row.server()
		if err == nil {
			visit(s)
		}
		return err
	})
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
