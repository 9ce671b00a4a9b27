package ops

import (
	"context"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// BanServer takes a server off the list, and its name and scoreboard off the pages. The ban follows its key, and also holds
// for whatever runs on its port or, with allPorts, at its IP address. An address can be named only through a server,
// so that a player's cannot be stored by mistake. Its rank stays. The reason, which may be empty, is public.
func (s *Service) BanServer(ctx context.Context, actor Actor, id int64, allPorts bool, reason string) error {
	return s.changeServer(ctx, actor, ToModerate, id, func(tx *store.Tx, server model.Server) (model.LogEntry, error) {
		e := model.LogEntry{Event: model.EventServerBanned, Params: []string{logText(reason)}}
		if allPorts {
			e.Event = model.EventAddressBanned
		} else if server.Banned {
			return e, model.Errorf(model.Conflict, "server %d is banned already", id)
		}
		return e, tx.BanServer(ctx, server, allPorts)
	})
}

// UnbanServer lifts the bans that hold for a server, also those on its address.
func (s *Service) UnbanServer(ctx context.Context, actor Actor, id int64) error {
	return s.changeServer(ctx, actor, ToModerate, id, func(tx *store.Tx, server model.Server) (e model.LogEntry, err error) {
		if !server.Banned {
			return e, model.Errorf(model.Conflict, "server %d is not banned", id)
		}
		return model.LogEntry{Event: model.EventServerUnbanned}, tx.UnbanServer(ctx, server)
	})
}

// DeclineRank ends an owner's request for a rank. The reason, which may be empty, is public.
func (s *Service) DeclineRank(ctx context.Context, actor Actor, id int64, reason string) error {
	return s.changeServer(ctx, actor, ToChooseWhatCounts, id, func(tx *store.Tx, _ model.Server) (e model.LogEntry, err error) {
		owned, err := tx.Ownership(ctx, id)
		if err == nil && owned.RankAskedAt.IsZero() {
			err = model.Errorf(model.Conflict, "nobody is asking for a rank for server %d", id)
		}
		if err != nil {
			return e, err
		}
		e = model.LogEntry{Event: model.EventRankDeclined, TargetID: owned.AccountID, Params: []string{logText(reason)}}
		return e, tx.SetRankRequest(ctx, id, time.Time{}, "")
	})
}

// DisownServer takes a server from its owner, so that it can be claimed again.
func (s *Service) DisownServer(ctx context.Context, actor Actor, id int64) error {
	return s.changeServer(ctx, actor, ToChooseWhatCounts, id, func(tx *store.Tx, _ model.Server) (e model.LogEntry, err error) {
		owned, err := tx.Ownership(ctx, id)
		if err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventServerDisowned, TargetID: owned.AccountID}, tx.SetOwner(ctx, id, 0)
	})
}

// JoinServers gives one server the matches of another, for good: see [store.Tx.JoinServers]. The first keeps its
// number, ranks and owner. Totals and ratings may then be due to be recomputed.
func (s *Service) JoinServers(ctx context.Context, actor Actor, keptID, otherID int64) error {
	return s.changeServer(ctx, actor, ToChooseWhatCounts, keptID, func(tx *store.Tx, kept model.Server) (e model.LogEntry, err error) {
		if _, err := secondServer(ctx, tx.Queries, kept, otherID); err != nil {
			return e, err
		}
		if err := tx.SetOwner(ctx, otherID, 0); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventServersJoined, Params: []string{strconv.FormatInt(otherID, 10)}}, tx.JoinServers(ctx, keptID, otherID)
	})
}

// changeServer commits a change to a game server, which its log entry then names.
func (s *Service) changeServer(ctx context.Context, actor Actor, right Right, id int64, change func(*store.Tx, model.Server) (model.LogEntry, error)) error {
	return s.commit(ctx, actor, right, func(tx *store.Tx) (e model.LogEntry, err error) {
		server, err := gameServer(ctx, tx.Queries, id)
		if err != nil {
			return e, err
		}
		e, err = change(tx, server)
		e.ServerID = id
		return e, err
	})
}

func gameServer(ctx context.Context, q store.Queries, id int64) (model.Server, error) {
	server, err := q.Server(ctx, id)
	if err == nil && server.Lobby {
		err = model.Errorf(model.Conflict, "server %d is a lobby", id)
	}
	return server, withReason(err, model.NotFound, NoSuchServer)
}

// secondServer returns the server that is to become one with kept.
func secondServer(ctx context.Context, q store.Queries, kept model.Server, id int64) (model.Server, error) {
	other, err := gameServer(ctx, q, id)
	switch {
	case err != nil:
	case id == kept.ID:
		err = model.Errorf(model.Invalid, "name two different servers")
	case kept.Banned || other.Banned:
		err = model.Errorf(model.Conflict, "one of the two servers is banned")
	}
	return other, err
}
