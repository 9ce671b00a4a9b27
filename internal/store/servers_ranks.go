package store

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// ServerRanks returns the periods in which each of these servers was ranked.
func (q Queries) ServerRanks(ctx context.Context, serverIDs []int64) (map[int64]model.Ranks, error) {
	ranks := make(map[int64]model.Ranks)
	var id, from, until int64
	query := "SELECT server_id, from_at, until_at FROM server_ranks WHERE server_id" + in(serverIDs) + " ORDER BY server_id, from_at"
	return ranks, q.each(ctx, query, []any{&id, &from, &until}, func() error {
		ranks[id] = append(ranks[id], model.RankPeriod{From: fromMillis(1000 * from), Until: fromMillis(1000 * until)})
		return nil
	})
}

// SetServerRanked records an admin's decision, which outlasts trust in the server's address. It holds
// for the matches that end at from or later, or for all if from is zero; from must not be in the
// future. It returns NotFound for an unknown server.
func (tx *Tx) SetServerRanked(ctx context.Context, id int64, ranked bool, from time.Time) error {
	set := &serverSet{tx: tx}
	if err := set.load(ctx, "id = ?", id); err != nil {
		return err
	}
	if len(set.servers) == 0 {
		return model.Errorf(model.NotFound, "there is no server %d", id)
	}
	s := set.servers[0]
	s.row.RankedByAdmin = true
	if err := tx.setRank(ctx, s, ranked, from); err != nil {
		return err
	}
	_, err := set.save(ctx)
	return err
}

// followTrust ranks or unranks a server as the master that has its link sees fit, unless an admin has decided.
// Masters that only poll it have no say, so their settings may differ.
func (tx *Tx) followTrust(ctx context.Context, s *editedServer, c model.ServerClaim) error {
	switch ranked := c.Trusted && !c.Lobby; {
	case s.row.RankedByAdmin, s.Ranked == ranked:
		return nil
	case s.before.ID == 0 && s.Link.At.IsZero():
		// Its first match may have ended while the database was away.
		return tx.setRank(ctx, s, ranked, time.Time{})
	default:
		// A record that is still on its way was played under the old settings if it ended before both of these.
		return tx.setRankAfterMatches(ctx, s, ranked, slices.MaxFunc([]time.Time{c.SettingsSince, s.Link.At}, time.Time.Compare))
	}
}

// setRankAfterMatches is [Tx.setRank] from no earlier than the server's last stored match, so that none changes its worth.
func (tx *Tx) setRankAfterMatches(ctx context.Context, s *editedServer, ranked bool, from time.Time) error {
	last, err := tx.number(ctx, "SELECT MAX(ended_at) FROM matches WHERE server_id = ?", s.ID)
	if err != nil {
		return err
	}
	// One match under a wrong clock must not put the change off until then.
	last = min(last, time.Now().Unix())
	return tx.setRank(ctx, s, ranked, time.Unix(max(from.Unix(), last+1), 0))
}

// setRank decides for all that ends at from or later, and asks for a rebuild if that changes the worth of a stored match.
func (tx *Tx) setRank(ctx context.Context, s *editedServer, ranked bool, from time.Time) error {
	stored, err := tx.ServerRanks(ctx, []int64{s.ID})
	if err != nil {
		return err
	}
	// Matches are dated to the second.
	ranks := stored[s.ID].From(fromMillis(1000*rankSeconds(from)), ranked)
	s.Ranked, s.touched = ranks.Open(), true

	if err := tx.db(ctx).Exec("DELETE FROM server_ranks WHERE server_id = ?", s.ID).Error; err != nil {
		return failed(err)
	}
	rows := tx.bulkInsert(ctx, "server_ranks", "server_id, from_at, until_at", "")
	for _, p := range ranks {
		rows.add(s.ID, rankSeconds(p.From), rankSeconds(p.Until))
	}
	if err := rows.close(); err != nil || s.before.ID == 0 {
		return err
	}
	for _, p := range ranks.Differences(stored[s.ID]) {
		switch played, err := tx.playedIn(ctx, s.ID, p); {
		case err != nil:
			return err
		case played:
			return tx.RequestRebuild(ctx)
		}
	}
	return nil
}

// playedIn reports whether a server has a match in p whose worth depends on its rank.
func (tx *Tx) playedIn(ctx context.Context, serverID int64, p model.RankPeriod) (bool, error) {
	until := int64(math.MaxInt64)
	if !p.Until.IsZero() {
		until = p.Until.Unix()
	}
	id, err := tx.number(ctx, "SELECT id FROM matches WHERE server_id = ? AND ended_at >= ? AND ended_at < ? AND void = 0 AND evidence <> ? LIMIT 1",
		serverID, rankSeconds(p.From), until, model.BoardOnly)
	return id != 0, err
}

// rankSeconds stores the zero time, and any other before 1970, as 0.
func rankSeconds(t time.Time) int64 { return max(t.Unix(), 0) }
