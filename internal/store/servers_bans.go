package store

import (
	"context"
	"net/netip"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A serverBan holds for one server wherever it goes, and for whatever runs at the address that it had.
// The column servers.banned follows from these, each time that a server is saved.
type serverBan struct {
	serverID int64
	addr     netip.AddrPort
	allPorts bool
}

func (b serverBan) covers(s *model.Server) bool {
	return !s.Lobby && (s.ID == b.serverID || s.Addr == b.addr || b.allPorts && s.Addr.Addr() == b.addr.Addr())
}

func (q Queries) serverBans(ctx context.Context) (bans []serverBan, err error) {
	var b serverBan
	var address string
	err = q.each(ctx, "SELECT server_id, address, all_ports FROM server_bans", []any{&b.serverID, &address, &b.allPorts}, func() error {
		b.addr, _ = netip.ParseAddrPort(address) // If it was edited into nonsense, the ban holds for its own server alone.
		bans = append(bans, b)
		return nil
	})
	return bans, err
}

func isBanned(bans []serverBan, s *model.Server) bool {
	return slices.ContainsFunc(bans, func(b serverBan) bool { return b.covers(s) })
}

// BanServer keeps a server off the list, and with it whatever runs on its port or, with allPorts, at its IP address.
func (tx *Tx) BanServer(ctx context.Context, s model.Server, allPorts bool) error {
	err := tx.exec(ctx, "INSERT INTO server_bans (server_id, address, all_ports) VALUES (?, ?, ?)"+tx.dialect.overwrite("server_id", "address", "all_ports"),
		s.ID, s.Addr.String(), allPorts)
	if err != nil {
		return err
	}
	return tx.followServerBans(ctx, "id = ? OR address LIKE ?", s.ID, s.Addr.Addr().String()+":%")
}

// UnbanServer lifts each ban that holds for a server.
func (tx *Tx) UnbanServer(ctx context.Context, s model.Server) error {
	bans, err := tx.serverBans(ctx)
	if err != nil {
		return err
	}
	var lifted []int64
	for _, b := range bans {
		if b.covers(&s) {
			lifted = append(lifted, b.serverID)
		}
	}
	if err := tx.exec(ctx, "DELETE FROM server_bans WHERE server_id"+in(lifted)); err != nil {
		return err
	}
	return tx.followServerBans(ctx, "banned = 1")
}

// followServerBans saves the servers that meet a condition, and those that are banned, if the bans have changed for them.
// Notices that name a newly banned server are no longer sent.
func (tx *Tx) followServerBans(ctx context.Context, where string, args ...any) error {
	bans, err := tx.serverBans(ctx)
	if err != nil {
		return err
	}
	all := &serverSet{tx: tx}
	if err := all.load(ctx, "banned = 1 OR "+where, args...); err != nil {
		return err
	}
	for batch := range slices.Chunk(all.servers, serversAtOnce) {
		var withdrawals []sqlStatement
		for _, s := range batch {
			s.touched = s.Banned != isBanned(bans, &s.Server)
			if s.touched && !s.Banned {
				withdrawals = append(withdrawals, withdrawal(model.MentionServer(s.ID)))
			}
		}
		if err := tx.execAll(ctx, withdrawals...); err != nil {
			return err
		}
		if _, err := (&serverSet{tx: tx, servers: batch}).save(ctx); err != nil {
			return err
		}
	}
	return nil
}
