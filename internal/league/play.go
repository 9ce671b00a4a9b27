package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/pickup"
)

// Play returns who wants a duel, and who has been paired.
func (l *League) Play(ctx context.Context) (pickup.Board, error) {
	now := l.Now()
	wishes, err := l.store.Wishes(ctx, now, 0)
	// A lobby asks all the time, and need not load a snapshot while nobody has a server.
	var s *snapshot
	if err == nil && slices.ContainsFunc(wishes, func(w *pickup.Wish) bool { return w.ServerID != 0 }) {
		s, err = l.current(ctx)
	}
	if err != nil {
		return pickup.Board{}, err
	}
	return pickup.NewBoard(wishes, func(id int64) model.Server {
		if server, ok := s.servers.get(id); ok {
			return *server
		}
		return model.Server{}
	}, now), nil
}

// PlayVersion is [League.LiveVersion] for [League.Play], whose windows also widen with time alone.
func (l *League) PlayVersion(ctx context.Context) (LiveVersion, error) {
	const seconds = 5
	revision, err := l.store.CurrentRevision(ctx)
	return LiveVersion{revision: revision, readAt: l.Now().Unix() / seconds}, err
}

// DuelServers returns the free servers that have had a rated duel, by how lately they had one.
func (l *League) DuelServers(ctx context.Context) ([]int64, error) {
	s, err := l.current(ctx)
	if err != nil {
		return nil, err
	}
	var ids []int64
	latest := map[int64]position{}
	for id, server := range s.servers.all() {
		if !pickup.Free(**server) {
			continue
		}
		for _, at := range slices.Backward(s.index.ofServer.at(id)) {
			if h := &s.index.heads[at]; h.rated && h.ladder.Duel() {
				ids, latest[id] = append(ids, id), at
				break
			}
		}
	}
	slices.SortFunc(ids, func(a, b int64) int { return cmp.Compare(latest[b], latest[a]) })
	return first(ids, pickup.MaxWishes), nil
}
