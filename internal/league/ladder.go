package league

import (
	"context"
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Ladder returns a page of a ladder. Banned players are left out.
func (l *League) Ladder(ctx context.Context, query view.LadderQuery) (view.LadderBoard, error) {
	return answer(ctx, l, func(r *reading) (view.LadderBoard, error) {
		boards, err := r.ladderBoards(ctx, query)
		if err != nil {
			return view.LadderBoard{}, err
		}
		return boards[0], nil
	})
}

// ladderBoards answers several queries with one read of the players.
func (r *reading) ladderBoards(ctx context.Context, queries ...view.LadderQuery) ([]view.LadderBoard, error) {
	boards := make([]view.LadderBoard, len(queries))
	pages := make([]model.Page[place], len(queries))
	var playerIDs, clanIDs []int64
	for i, query := range queries {
		ranking, unranked, err := r.rankLadder(query)
		if err != nil {
			return nil, err
		}
		boards[i], pages[i] = view.LadderBoard{Ladder: query.Ladder, Unranked: unranked, Total: ranking.total}, ranking.page()
		if query.Ladder == model.ClanLadder {
			clanIDs = append(clanIDs, collect(pages[i].Items, placeID)...)
		} else {
			playerIDs = append(playerIDs, collect(pages[i].Items, placeID)...)
		}
	}
	if err := r.loadStandings(ctx, append(collect(playerIDs, model.PlayerOf), collect(clanIDs, model.ClanOf)...)); err != nil {
		return nil, err
	}
	accounts, err := r.q.AccountsByID(ctx, playerIDs)
	if err != nil {
		return nil, err
	}
	clans, err := r.q.ClansByID(ctx, clanIDs)
	if err != nil {
		return nil, err
	}
	for i := range boards {
		board := &boards[i]
		board.Page = fill(pages[i], func(p place) view.LadderRow {
			row := view.LadderRow{Standing: r.standing(board.Ladder, p.id)}
			if board.Ladder == model.ClanLadder {
				row.Clan = clans[p.id]
			} else {
				row.Account = accounts[p.id]
			}
			if !board.Unranked {
				row.Rank, row.Ranked = p.rank, board.Total
			}
			return row
		})
	}
	return boards, nil
}

func (r *reading) rankLadder(query view.LadderQuery) (_ *ranking, unranked bool, _ error) {
	if query.Ladder == model.NoLadder {
		return nil, false, model.Errorf(model.Invalid, "by must name a ladder")
	}
	unranked = query.Unranked
	offer := func(to *ranking) { r.offerLadder(to, query.Ladder, unranked) }
	if query.Find == "" || query.Cursor != "" {
		ranking, err := rankAll(query.Paging, offer)
		return ranking, unranked, err
	}
	lookUp := r.playerID
	if query.Ladder == model.ClanLadder {
		lookUp = r.clanID
	}
	id, err := lookUp(query.Find)
	if err != nil {
		return nil, false, err
	}
	value, ranked := r.position(query.Ladder, id)
	if math.IsNaN(value) {
		why := "that takes a rated game on it"
		if !r.onLadder(query.Ladder, id) {
			why = whyHidden
		}
		return nil, false, model.Errorf(model.NotFound, "%s is not on the %s ladder: %s", query.Find, query.Ladder.Title(), why)
	}
	unranked = !ranked
	return rankFrom(place{value: value, id: id}, query.Above, query.Size(), offer), unranked, nil
}

// whyHidden is why an account that has played is on no ladder or board.
const whyHidden = "the account is banned"

func (r *reading) offerLadder(ranking *ranking, ladder model.Ladder, unranked bool) {
	now := r.now.Unix()
	for id, p := range r.boards.ladders[ladder].all() {
		if (p.rankedUntil <= now) == unranked && r.onLadder(ladder, id) {
			ranking.offer(id, float64(p.rating))
		}
	}
}

// onLadder keeps off the ladders those who are banned or gone.
func (s *snapshot) onLadder(ladder model.Ladder, id int64) bool {
	if ladder == model.ClanLadder {
		return s.clans.at(id).ID != 0
	}
	return !s.hidden.has(id)
}

// position returns a rating on a ladder, or NaN for someone who is not on it, and whether it has a rank.
func (r *reading) position(ladder model.Ladder, id int64) (value float64, ranked bool) {
	p, rated := r.boards.ladders[ladder].get(id)
	if !rated || !r.onLadder(ladder, id) {
		return math.NaN(), false
	}
	return float64(p.rating), p.rankedUntil > r.now.Unix()
}

// rankedStanding is [reading.standing] with the rank.
func (r *reading) rankedStanding(ladder model.Ladder, id int64) view.Standing {
	shown := r.standing(ladder, id)
	value, ranked := r.position(ladder, id)
	now, above := r.now.Unix(), 0
	for other, p := range r.boards.ladders[ladder].all() {
		if p.rankedUntil > now && r.onLadder(ladder, other) {
			shown.Ranked++
			if float64(p.rating) > value {
				above++
			}
		}
	}
	if ranked {
		shown.Rank = above + 1
	}
	return shown
}

// standing shows a standing that has been loaded, as of now and without the rank.
func (r *reading) standing(ladder model.Ladder, id int64) view.Standing {
	c, now := ladder.Competitor(id), r.now.Unix()
	current, trend := rating.Current(r.standings[c], ladder, now), r.recent(c).Trend(ladder)
	shown := view.Standing{
		Ladder: ladder, Rating: int(rating.Round(current.Value)), Deviation: int(rating.Round(current.Deviation)), Form: trend.Form,
	}
	if s := r.standings[c].On(ladder); s != nil {
		shown.Missing, shown.Record, shown.LastPlayed = rating.Missing(s, now), s.Record, model.UnixTime(s.LastPlayed)
	}
	if before, played := trend.RatingSince(model.Month.Start(r.boards.today), r.boards.today); played {
		shown.Change = shown.Rating - int(before)
	}
	return shown
}
