package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
	"github.com/sauerworld/sauerworld/internal/rating"
)

// ratingColumns follow the key. skill is a packed document, opponents a JSON list, and ranked_until is there for a host's own queries.
var ratingColumns = []string{"rating", "deviation", "skill", "wins", "draws", "losses", "last_played", "opponents", "ranked_until"}

// skillFormat numbers the stored form of a skill: see [packed.Encode].
const skillFormat = 1

func skillFields(s *model.Skill) func(*packed.Codec) {
	return func(c *packed.Codec) {
		packed.Int(c, &s.Games)
		for i := range s.Means {
			c.Float(&s.Means[i])
			for j := range i + 1 { // The covariance is symmetric.
				c.Float(&s.Covariance[i][j])
				s.Covariance[j][i] = s.Covariance[i][j]
			}
		}
	}
}

// Standings returns the standings of those competitors who have any.
func (q Queries) Standings(ctx context.Context, g Generation, competitors []model.Competitor) (map[model.Competitor]model.Standings, error) {
	standings := make(map[model.Competitor]model.Standings, len(competitors))
	return standings, q.EachStanding(ctx, g, Only(competitors...), func(c model.Competitor, s *model.Standing) {
		standings[c] = append(standings[c], *s)
	})
}

// EachStanding visits competitors' standings, players first and by rising id and ladder.
func (q Queries) EachStanding(ctx context.Context, g Generation, whose Whose, visit func(model.Competitor, *model.Standing)) error {
	var (
		s                model.Standing
		ladder           int64
		skill, opponents []byte
	)
	columns := "ladder, " + strings.Join(ratingColumns[:len(ratingColumns)-1], ", ")
	targets := []any{&ladder, &s.Rating.Value, &s.Rating.Deviation, &skill, &s.Wins, &s.Draws, &s.Losses, &s.LastPlayed, &opponents}
	return q.eachOf(ctx, "ratings", g, whose, columns, targets, func(c model.Competitor) error {
		s.Ladder, s.Opponents = model.Ladder(ladder), nil
		if packed.Decode(skill, skillFormat, skillFields(&s.Skill)) != nil {
			s.Skill = model.Skill{} // Ratings then go on from the one that is shown.
		}
		if err := json.Unmarshal(opponents, &s.Opponents); err != nil {
			return fmt.Errorf("opponents in the rating of %d: %w", c.ID, err)
		}
		visit(c, &s)
		return nil
	})
}

// SaveStandings stores standings, in place of those on the same ladders.
func (tx *Tx) SaveStandings(ctx context.Context, g Generation, standings []model.CompetitorStanding) error {
	for _, t := range competitorTables("ratings") {
		key, columns := t.columns("ladder", ratingColumns)
		rows := tx.bulkInsert(ctx, t.name, columns, tx.dialect.overwrite(key, ratingColumns...))
		for i := range standings {
			s := &standings[i]
			if s.Clan != t.clans {
				continue
			}
			opponents, err := json.Marshal(s.Opponents)
			if err != nil {
				return err
			}
			var rankedUntil any
			if until := rating.RankedUntil(s.Standing); until != 0 {
				rankedUntil = until
			}
			rows.add(int64(g), s.ID, int64(s.Ladder), s.Rating.Value, s.Rating.Deviation, packed.Encode(nil, skillFormat, skillFields(&s.Skill)),
				s.Wins, s.Draws, s.Losses, s.LastPlayed, string(opponents), rankedUntil)
		}
		if err := rows.close(); err != nil {
			return err
		}
	}
	return nil
}

// Pairings returns how many counted games each of these pairings has had, if any. A pairing is a
// digest of two line-ups and a day.
func (q Queries) Pairings(ctx context.Context, g Generation, pairings []int64) (map[int64]int32, error) {
	games := make(map[int64]int32)
	var pairing, count int64
	for chunk := range slices.Chunk(pairings, idsAtOnce) {
		query := fmt.Sprintf("SELECT pairing, games FROM pairings WHERE generation = %d AND pairing%s", g, in(chunk))
		err := q.each(ctx, query, []any{&pairing, &count}, func() error {
			games[pairing] = int32(count)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return games, nil
}

// SavePairings stores the numbers of games of some pairings.
func (tx *Tx) SavePairings(ctx context.Context, g Generation, games map[int64]int32) error {
	rows := tx.bulkInsert(ctx, "pairings", "generation, pairing, games", tx.dialect.overwrite("generation, pairing", "games"))
	for _, pairing := range slices.Sorted(maps.Keys(games)) {
		rows.add(int64(g), pairing, int64(games[pairing]))
	}
	return rows.close()
}
