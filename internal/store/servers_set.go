package store

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/sauerworld/sauerworld/internal/model"
)

// serversAtOnce is how many servers go into one statement.
const serversAtOnce = 32

// A ServerChange is one server on either side of a write. Before.ID is 0 if it is new.
type ServerChange struct{ Before, After model.Server }

// A serverSet is some servers that a transaction reads at once, changes in memory and writes at once.
type serverSet struct {
	tx      *Tx
	servers []*editedServer
}

type editedServer struct {
	model.Server
	before model.Server
	// row has the columns that the model leaves out.
	row     serverRow
	touched bool
}

// loadServers reads the servers that have one of the keys, or have a claim to one of the addresses.
func (tx *Tx) loadServers(ctx context.Context, addresses []netip.AddrPort, keys []model.ServerKey) (*serverSet, error) {
	places := make([]string, len(addresses))
	for i, addr := range addresses {
		places[i] = addr.String()
	}
	set := &serverSet{tx: tx}
	err := set.load(ctx, "address IN ? AND (tenure = ? OR tenure = ? AND key_hash = '')", places, model.AtAddress, model.Displaced)
	var hashes []string
	for _, key := range keys {
		if key != "" {
			hashes = append(hashes, string(key))
		}
	}
	if err == nil && len(hashes) > 0 {
		err = set.load(ctx, "key_hash IN ?", hashes)
	}
	return set, err
}

func (set *serverSet) load(ctx context.Context, where string, args ...any) error {
	var rows []serverRow
	if err := set.tx.db(ctx).Where(where, args...).Order("id").Find(&rows).Error; err != nil {
		return failed(err)
	}
	for _, row := range rows {
		s, err := row.server()
		if err != nil {
			return err
		}
		if set.find(func(e *editedServer) bool { return e.ID == s.ID }) == nil {
			set.servers = append(set.servers, &editedServer{Server: s, before: s, row: row})
		}
	}
	return nil
}

func (set *serverSet) find(match func(*editedServer) bool) *editedServer {
	if i := slices.IndexFunc(set.servers, match); i >= 0 {
		return set.servers[i]
	}
	return nil
}

// holder returns the server that is at addr, or nil.
func (set *serverSet) holder(addr netip.AddrPort) *editedServer {
	return set.find(func(s *editedServer) bool { return s.Addr == addr && s.Tenure == model.AtAddress })
}

// keyless returns the server that a link from addr without a key speaks for, or nil.
func (set *serverSet) keyless(addr netip.AddrPort) *editedServer {
	return set.find(func(s *editedServer) bool { return s.Addr == addr && s.Key == "" && s.Tenure != model.Retired })
}

// create adds a server that is not at its address yet.
func (set *serverSet) create(ctx context.Context, addr netip.AddrPort, key model.ServerKey) (*editedServer, error) {
	id, err := set.tx.newIDs(ctx, "servers", 1)
	s := &editedServer{Server: model.Server{ID: id, Key: key, Addr: addr, Tenure: model.Displaced}, touched: true}
	set.servers = append(set.servers, s)
	return s, err
}

// save writes the servers that were touched, and returns how they changed.
func (set *serverSet) save(ctx context.Context) (changes []ServerChange, err error) {
	bans, err := set.tx.serverBans(ctx)
	if err != nil {
		return nil, err
	}
	var rows []serverRow
	for _, s := range set.servers {
		if !s.touched {
			continue
		}
		if s.Name == "" {
			s.Name = s.Addr.String()
		}
		if !s.Online() {
			s.Live = nil
		}
		s.Revision, s.Banned = set.tx.revision, isBanned(bans, &s.Server)
		if err := s.row.set(s.Server); err != nil {
			return nil, err
		}
		rows, changes = append(rows, s.row), append(changes, s.change())
	}
	if len(rows) == 0 {
		return nil, nil
	}
	return changes, failed(set.tx.db(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&rows).Error)
}

func (s *editedServer) change() ServerChange { return ServerChange{Before: s.before, After: s.Server} }

// leave takes the server away from its address, and so offline.
func (s *editedServer) leave(tenure model.Tenure) {
	s.Tenure, s.touched = tenure, true
	if s.Online() {
		s.LostAt = s.SeenAt
	}
}

// arrive puts the server at its address. What is known of that address passes on from its holder,
// if it has one, so that the list does not depend on who is found to be there.
func (s *editedServer) arrive(holder *editedServer) {
	var known model.Server
	if holder != nil {
		known = holder.Server
		holder.leave(model.Displaced)
		s.SeenAt, s.LostAt = known.SeenAt, known.LostAt
	}
	s.Tenure, s.touched = model.AtAddress, true
	s.AddedAt, s.AuthAt, s.Canary, s.Lobby = known.AddedAt, known.AuthAt, known.Canary, known.Lobby
	s.Live, s.LiveAt = nil, time.Time{}
}
