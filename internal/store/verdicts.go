package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/packed"
)

// A row of verdicts has a match's verdict and effect whole in detail. The other columns repeat what
// lists and a host's own queries need. Of those, results and teams have a character for each player.

// SaveVerdicts stores what a generation makes of some matches.
func (tx *Tx) SaveVerdicts(ctx context.Context, g Generation, matches []model.JudgedMatch) error {
	rows := tx.bulkInsert(ctx, "verdicts", "generation, match_id, counted, rated, ladder, clan_a, clan_b, clan_result, results, teams, detail", "")
	var results, teams, detail []byte
	for i := range matches {
		m := &matches[i]
		var clans [2]int64
		var clanResult string
		if m.Verdict.ClanMatch {
			sides := m.Sides()
			var result model.Result
			clans[0], result = m.ClanSide(sides[0])
			clans[1], _ = m.ClanSide(sides[1])
			clanResult = string(resultLetter(result, m.Effect.ClansUnrated() != model.Rated))
		}
		results, teams = results[:0], teams[:0]
		for _, p := range m.Verdict.Players {
			if results = append(results, playerLetter(p, m.Verdict.Ladder)); len(m.Teams) > 0 {
				teams = append(teams, byte(min('0'+p.Team, '~')))
			}
		}
		detail = packed.Encode(detail[:0], verdictFormat, verdictFields(m))
		rows.add(int64(g), m.ID, m.Effect.Counted, m.Effect.Unrated == model.Rated, int64(m.Verdict.Ladder),
			clans[0], clans[1], clanResult, string(results), string(teams), slices.Clone(detail))
	}
	return rows.close()
}

// The letters in results and clan_result, by model.Result. Small ones are for a player whom a match on
// a ladder does not rate, such as a late joiner, and for clans whose ratings did not move.
const (
	resultLetters  = "-WDL"
	unratedLetters = "-wdl"
	watcherLetter  = '.'
)

func resultLetter(r model.Result, unrated bool) byte {
	if unrated {
		return unratedLetters[r]
	}
	return resultLetters[r]
}

func playerLetter(p model.PlayerVerdict, ladder model.Ladder) byte {
	if p.Watcher {
		return watcherLetter
	}
	return resultLetter(p.Result, ladder != model.NoLadder && !p.Rated)
}

// readResult undoes [resultLetter].
func readResult(letter byte) (_ model.Result, rated bool) {
	if at := strings.IndexByte(resultLetters, letter); at > 0 {
		return model.Result(at), true
	}
	return model.Result(max(strings.IndexByte(unratedLetters, letter), 0)), false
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
