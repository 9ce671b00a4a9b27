package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// A row of verdicts has a match's verdict and effect whole in detail. The other columns repeat what
// lists and a host's own queries need. Of those, results and teams have a character for each player.

// SaveVerdicts stores what a generation makes of some matches.
func (tx *Tx) SaveVerdicts(ctx context.Context, g Generation, matches []model.JudgedMatch) error {
	rows := tx.bulkInsert(ctx, "verdicts", "generation, match_id, counted, rated, ladder, clan_a, clan_b, results, teams, detail", "")
	var results, teams, detail []byte
	for i := range matches {
		m := &matches[i]
		var clans [2]int64
		if m.Verdict.ClanMatch {
			for i, side := range m.Sides() {
				clans[i], _ = m.ClanSide(side)
			}
		}
		results, teams = results[:0], teams[:0]
		for _, p := range m.Verdict.Players {
			if results = append(results, resultLetter(p)); len(m.Teams) > 0 {
				teams = append(teams, byte(min('0'+p.Team, '~')))
			}
		}
		detail = packed.Encode(detail[:0], verdictFormat, verdictFields(m))
		rows.add(int64(g), m.ID, m.Effect.Counted, m.Effect.Unrated == model.Rated, int64(m.Verdict.Ladder),
			clans[0], clans[1], string(results), string(teams), slices.Clone(detail))
	}
	return rows.close()
}

// The letters in results.
const (
	resultLetters = "-WDL" // by model.Result
	watcherLetter = '.'
)

func resultLetter(p model.PlayerVerdict) byte {
	if p.Watcher {
		return watcherLetter
	}
	return resultLetters[p.Result]
}

// Verdicts returns what a generation has made of matches, by id. It leaves out those that the
// generation does not hold yet, and those whose row is damaged, which it reports.
func (q Queries) Verdicts(ctx context.Context, g Generation, matches []*model.Match) (_ map[int64]model.JudgedMatch, damaged bool, _ error) {
	facts, ids := make(map[int64]*model.Match, len(matches)), make([]int64, len(matches))
	for i, m := range matches {
		facts[m.ID], ids[i] = m, m.ID
	}
	judged := make(map[int64]model.JudgedMatch, len(matches))
	var id int64
	var detail sql.RawBytes
	query := fmt.Sprintf("SELECT match_id, detail FROM verdicts WHERE generation = %d AND match_id%s", g, in(ids))
	err := q.each(ctx, query, []any{&id, &detail}, func() error {
		m := model.JudgedMatch{Match: facts[id]}
		if packed.Decode(detail, verdictFormat, verdictFields(&m)) == nil && len(m.Verdict.Players) == len(m.Players) && len(m.Verdict.Teams) <= len(m.Teams) {
			judged[id] = m
		} else {
			damaged = true
		}
		return nil
	})
	return judged, damaged, err
}
