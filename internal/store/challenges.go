package store

import (
	"context"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Challenges returns those that a clan has made or got for a date from since on, the earliest first.
// It leaves out any with a clan that has been deleted, or was disbanded before the date.
func (q Queries) Challenges(ctx context.Context, clanID int64, since time.Time) (all []model.Challenge, err error) {
	var (
		c           model.Challenge
		at, changed int64
	)
	query := fmt.Sprintf(`SELECT h.id, a.id, b.id, a.tag, b.tag, h.starts_at, h.size, h.state, h.changed_at
		FROM challenges h JOIN clans a ON a.id = h.clan_id JOIN clans b ON b.id = h.rival_id
		WHERE (h.clan_id = %[1]d AND h.starts_at >= %[2]d OR h.rival_id = %[1]d AND h.starts_at >= %[2]d)
		AND a.disbanded_at NOT BETWEEN 1 AND h.starts_at AND b.disbanded_at NOT BETWEEN 1 AND h.starts_at
		ORDER BY h.starts_at, h.id`, clanID, since.Unix())
	err = q.each(ctx, query, []any{&c.ID, &c.ClanID, &c.RivalID, &c.Clan, &c.Rival, &at, &c.Size, &c.State, &changed}, func() error {
		c.At, c.ChangedAt = model.UnixTime(at), model.UnixTime(changed)
		all = append(all, c)
		return nil
	})
	return all, err
}

// AddChallenge stores a challenge, and returns its id.
func (tx *Tx) AddChallenge(ctx context.Context, c model.Challenge) (int64, error) {
	id, err := tx.newIDs(ctx, "challenges", 1)
	if err != nil {
		return 0, err
	}
	return id, tx.exec(ctx, "INSERT INTO challenges (id, clan_id, rival_id, starts_at, size, state, changed_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
		id, c.ClanID, c.RivalID, c.At.Unix(), c.Size, string(c.State), c.ChangedAt.Unix())
}

// SetChallengeState stores what has become of a challenge.
func (tx *Tx) SetChallengeState(ctx context.Context, id int64, state model.ChallengeState, now time.Time) error {
	return tx.exec(ctx, "UPDATE challenges SET state = ?, changed_at = ? WHERE id = ?", string(state), now.Unix(), id)
}
