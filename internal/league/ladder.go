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
	accounts, err := r.loadPlayers(ctx, playerIDs)
	if err != nil {
		return nil, err
	}
	clans, err := r.q.ClansByID(ctx, clanIDs)
	if err != nil {
		return nil, err
	}
	for i := range boards {
		board := &boards[i]
		board.Page = fill(pages[i], func(p place) (row view.LadderRow) {
			if board.Ladder == model.ClanLadder {
				row.Clan, row.Standing = clans[p.id], r.standing(r.boards.card(model.ClanCard.Of(p.id)), board.Ladder)
			} else {
				row.Account, row.Standing = accounts[p.id], r.standing(r.playerCard(p.id), board.Ladder)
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
	ranking, err := newRanking(query.Paging)
	if err != nil {
		return nil, false, err
	}
	unranked = query.Unranked
	if query.Find != "" && query.Cursor == "" {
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
			return nil, false, model.Errorf(model.NotFound, "%s is not on the %s ladder", query.Find, query.Ladder.Title())
		}
		ranking.startAt(id, value)
		unranked = !ranked
	}
	r.offerLadder(ranking, query.Ladder, unranked)
	return ranking, unranked, nil
}

func (r *reading) offerLadder(ranking *ranking, ladder model.Ladder, unranked bool) {
	t, now := &r.boards.ladders[ladder], float64(r.now.Unix())
	ratings := t.column(ratingColumn)
	for row, until := range t.column(rankedUntilColumn) {
		if id := int64(t.ids[row]); (until <= now) == unranked && r.onLadder(ladder, id) {
			ranking.offer(id, ratings[row])
		}
	}
}

// onLadder keeps banned players off the ladders. A clan's id is no account's.
func (m *mirror) onLadder(ladder model.Ladder, id int64) bool {
	return ladder == model.ClanLadder || !m.isHidden(id)
}

// position returns a rating on a ladder, or NaN for someone who is not on it, and whether it has a rank.
func (r *reading) position(ladder model.Ladder, id int64) (value float64, ranked bool) {
	if !r.onLadder(ladder, id) {
		return math.NaN(), false
	}
	t := &r.boards.ladders[ladder]
	return t.value(id, ratingColumn), t.value(id, rankedUntilColumn) > float64(r.now.Unix())
}

// rankedStanding is [reading.standing] with the rank.
func (r *reading) rankedStanding(card *model.Card, ladder model.Ladder, id int64) view.Standing {
	shown := r.standing(card, ladder)
	value, ranked := r.position(ladder, id)
	t, now := &r.boards.ladders[ladder], float64(r.now.Unix())
	ratings, above := t.column(ratingColumn), 0
	for row, until := range t.column(rankedUntilColumn) {
		if until > now && r.onLadder(ladder, int64(t.ids[row])) {
			shown.Ranked++
			if ratings[row] > value {
				above++
			}
		}
	}
	if ranked {
		shown.Rank = above + 1
	}
	return shown
}

// standing returns a card's standing on a ladder as of now, without the rank.
func (r *reading) standing(card *model.Card, ladder model.Ladder) view.Standing {
	current := rating.Current(card, ladder, r.now.Unix())
	shown := view.Standing{Ladder: ladder, Rating: int(rating.Round(current.Value)), Deviation: int(rating.Round(current.Deviation))}
	s := card.Standing(ladder)
	if s == nil {
		s = &model.Standing{Rating: current, LastPlayed: r.now.Unix()}
	} else {
		shown.LastPlayed = model.UnixTime(s.LastPlayed)
	}
	shown.Missing, shown.Record, shown.Form = rating.Missing(s, r.now.Unix()), s.Record, s.Form
	for _, opening := range s.Openings {
		if opening.Day >= model.Month.Start(r.boards.today) {
			shown.Change = shown.Rating - int(opening.Rating)
			break
		}
	}
	return shown
}

// playedLadders returns the ladders on which any of the cards has a standing, in the order of pages.
func playedLadders(cards ...*model.Card) []model.Ladder {
	var ladders []model.Ladder
	for _, ladder := range model.Ladders() {
		for _, card := range cards {
			if card.Standing(ladder) != nil {
				ladders = append(ladders, ladder)
				break
			}
		}
	}
	return ladders
}
