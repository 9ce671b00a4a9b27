package ops

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// ownerRequestRate holds for each address outside Config.Trust. It covers codes and ranks, since both put a line before someone else.
var ownerRequestRate = limit.Per(10, time.Hour)

// ServerStanding returns how an actor stands with a server.
func (s *Service) ServerStanding(ctx context.Context, actor Actor, id int64) (st model.ServerStanding, err error) {
	q := s.cfg.Store.Queries
	if err := actor.confirm(ctx, q, ToUseAccount); err != nil {
		return st, err
	}
	st.Ownership, err = q.Ownership(ctx, id)
	owned, err := model.Exists(err)
	if err != nil {
		return st, err
	}
	if st.Own = owned && st.AccountID == actor.AccountID; !st.Own {
		st.RankNote = ""
	}
	if st.Others, err = q.OwnedBy(ctx, actor.AccountID); err != nil {
		return st, err
	}
	st.Others = slices.DeleteFunc(st.Others, func(o model.Ownership) bool { return o.ServerID == id })
	code, err := s.ownerCode(ctx, q, actor, id)
	st.CodeAsked, st.CodeSent = code.ServerID != 0, code.CodeHash != ""
	return st, err
}

// ownerCode returns the actor's request for a server's code, or the zero one.
func (s *Service) ownerCode(ctx context.Context, q store.Queries, actor Actor, serverID int64) (store.OwnerCode, error) {
	codes, err := q.OwnerCodes(ctx, s.cfg.Now())
	if at := slices.IndexFunc(codes, func(c store.OwnerCode) bool { return c.AccountID == actor.AccountID && c.ServerID == serverID }); at >= 0 {
		return codes[at], nil
	}
	return store.OwnerCode{}, err
}

// AskOwnerCode has the master put a code in a server's log, with which this actor alone can claim it.
// The code goes only to a link that has proved the server's key, or that the canary has confirmed.
func (s *Service) AskOwnerCode(ctx context.Context, actor Actor, id int64) error {
	return s.ownerRequest(ctx, actor, ToOwnAccount, id, func(tx *store.Tx, server model.Server) (e model.LogEntry, err error) {
		switch err := checkUnowned(ctx, tx.Queries, id); {
		case err != nil:
			return e, err
		case !server.Link.Up():
			return e, model.Errorf(model.Conflict, "server %d has no link to the master: start it, and ask again when it has registered", id)
		case server.Key == "" && !server.Link.Confirmed:
			return e, model.Errorf(model.Conflict,
				"server %d has no key, and our canary has not confirmed its link: leave it open to a guest, restart it, and ask again in a minute", id)
		}
		return model.LogEntry{Event: model.EventOwnerCodeAsked}, tx.AskOwnerCode(ctx, actor.AccountID, id, s.cfg.Now(), model.OwnerCodeLife)
	})
}

// ClaimServer makes the actor a server's owner, for the code from its log. Its refusal is WrongCode.
func (s *Service) ClaimServer(ctx context.Context, actor Actor, id int64, typed string) error {
	wrong := false
	err := s.changeServer(ctx, actor, ToOwnAccount, id, func(tx *store.Tx, _ model.Server) (e model.LogEntry, err error) {
		if err := s.checkRate(s.wrongCodes, actor, "wrong codes"); err != nil {
			return e, err
		}
		code, err := secret.ParseCode(typed)
		if err != nil {
			return e, err
		}
		asked, err := s.ownerCode(ctx, tx.Queries, actor, id)
		if err != nil {
			return e, err
		}
		if wrong = !secret.Matches(code, asked.CodeHash); wrong {
			return e, refuse(WrongCode, "", model.Forbidden, "that is not the last code that you asked for, or it is over %s old", model.Length(model.OwnerCodeLife))
		}
		return model.LogEntry{Event: model.EventServerClaimed}, tx.SetOwner(ctx, id, actor.AccountID)
	})
	if wrong {
		s.wrongCodes.Allow(actor.Addr, s.cfg.Now())
	}
	return err
}

func checkUnowned(ctx context.Context, q store.Queries, id int64) error {
	ownership, err := q.Ownership(ctx, id)
	if owned, err := model.Exists(err); !owned {
		return err
	}
	return model.Errorf(model.Conflict, "server %d belongs to %s, who can give it up; failing that, an admin can free it", id, ownership.Owner)
}

func (a Actor) checkOwns(ctx context.Context, q store.Queries, id int64) (model.Ownership, error) {
	ownership, err := q.Ownership(ctx, id)
	owned, err := model.Exists(err)
	if err == nil && (!owned || ownership.AccountID != a.AccountID) {
		err = model.Errorf(model.Forbidden, "server %d is not yours: claim it first", id)
	}
	return ownership, err
}

// AskForRank asks the admins to rank the actor's server. Only they see the note.
func (s *Service) AskForRank(ctx context.Context, actor Actor, id int64, note string) error {
	return s.ownerRequest(ctx, actor, ToUseAccount, id, func(tx *store.Tx, server model.Server) (e model.LogEntry, err error) {
		switch owned, err := actor.checkOwns(ctx, tx.Queries, id); {
		case err != nil:
			return e, err
		case server.Ranked:
			return e, model.Errorf(model.Conflict, "server %d is ranked already", id)
		case server.Banned:
			return e, model.Errorf(model.Conflict, "server %d is banned", id)
		case !owned.RankAskedAt.IsZero():
			return e, model.Errorf(model.Conflict, "your request is waiting for an admin")
		}
		cleaned, err := cleanNote(note)
		if err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventRankAsked}, tx.SetRankRequest(ctx, id, s.cfg.Now(), cleaned)
	})
}

// ownerRequest is [Service.changeServer] within ownerRequestRate.
func (s *Service) ownerRequest(ctx context.Context, actor Actor, right Right, id int64, change func(*store.Tx, model.Server) (model.LogEntry, error)) error {
	err := s.changeServer(ctx, actor, right, id, func(tx *store.Tx, server model.Server) (e model.LogEntry, err error) {
		if err := s.checkRate(s.ownerRequests, actor, "requests about servers"); err != nil {
			return e, err
		}
		return change(tx, server)
	})
	if err == nil {
		s.ownerRequests.Allow(actor.Addr, s.cfg.Now())
	}
	return err
}

// ReplaceServerKey ends a server's key. The server keeps its number, rank and history, and takes the key of a
// newer one, which is what it became when it was started without its key file. The actor must own both.
func (s *Service) ReplaceServerKey(ctx context.Context, actor Actor, id, newerID int64) error {
	return s.changeServer(ctx, actor, ToOwnAccount, id, func(tx *store.Tx, server model.Server) (e model.LogEntry, err error) {
		newer, err := secondServer(ctx, tx.Queries, server, newerID)
		if err != nil {
			return e, err
		}
		for _, id := range []int64{id, newerID} {
			if _, err := actor.checkOwns(ctx, tx.Queries, id); err != nil {
				return e, err
			}
		}
		switch {
		case newerID < id:
			return e, model.Errorf(model.Conflict, "server %d is the older of the two: replace the key on its page", newerID)
		case newer.Key == "":
			return e, model.Errorf(model.Conflict, "server %d has no key", newerID)
		}
		if err := tx.SetOwner(ctx, newerID, 0); err != nil {
			return e, err
		}
		e = model.LogEntry{Event: model.EventServerKeyReplaced, Params: []string{strconv.FormatInt(newerID, 10)}}
		return e, tx.PassServerKey(ctx, id, newerID, s.cfg.Now())
	})
}

// ReleaseServer gives up the actor's server, so that someone else can claim it.
func (s *Service) ReleaseServer(ctx context.Context, actor Actor, id int64) error {
	return s.changeServer(ctx, actor, ToOwnAccount, id, func(tx *store.Tx, _ model.Server) (e model.LogEntry, err error) {
		if _, err := actor.checkOwns(ctx, tx.Queries, id); err != nil {
			return e, err
		}
		return model.LogEntry{Event: model.EventServerReleased}, tx.SetOwner(ctx, id, 0)
	})
}
