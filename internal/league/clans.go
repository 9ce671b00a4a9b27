package league

import (
	"context"
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Clans returns a page of all clans: those with a rank by rating, then the other rated ones, then
// the rest by their latest match.
func (l *League) Clans(ctx context.Context, paging model.Paging) (model.Page[view.ClanRow], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.ClanRow], error) {
		ranking, err := newRanking(paging)
		if err != nil {
			return model.Page[view.ClanRow]{}, err
		}
		for _, clan := range r.clans.items {
			switch value, ranked := r.position(model.ClanLadder, clan.ID); {
			case ranked:
				ranking.offer(clan.ID, 2*tier+value)
			case !math.IsNaN(value):
				ranking.offer(clan.ID, tier+value)
			default:
				ranking.offer(clan.ID, float64(r.boards.card(model.ClanCard.Of(clan.ID)).LastPlayed))
			}
		}
		page := ranking.page()
		clans, err := r.q.ClansByID(ctx, collect(page.Items, placeID))
		return fill(page, func(p place) view.ClanRow {
			card := r.boards.card(model.ClanCard.Of(p.id))
			row := view.ClanRow{Clan: clans[p.id], Totals: card.Sum(model.AnyMode, 0), LastPlayed: model.UnixTime(card.LastPlayed)}
			if card.Standing(model.ClanLadder) != nil {
				row.Standing = new(r.rankedStanding(card, model.ClanLadder, p.id))
			}
			return row
		}), err
	})
}

// Clan returns a clan's profile. The tag's case does not matter.
func (l *League) Clan(ctx context.Context, tag string) (view.ClanProfile, error) {
	return answer(ctx, l, func(r *reading) (profile view.ClanProfile, err error) {
		id, err := r.clanID(tag)
		if err != nil {
			return profile, err
		}
		members, err := r.q.ClanMembers(ctx, id)
		if err != nil {
			return profile, err
		}
		keys := collect(members, func(a model.Account) model.SheetKey { return model.PlayerCard.Of(a.ID) })
		if err := r.load(ctx, append(keys, model.ClanCard.Of(id), model.ClanCareer.Of(id))...); err != nil {
			return profile, err
		}

		profile.Clan = r.clans.at(id)
		profile.Clan.MemberCount = len(members)
		profile.Members = collect(members, func(a model.Account) view.Member {
			card := r.playerCard(a.ID)
			return view.Member{
				Account: a, Totals: card.Sum(model.AnyMode, 0), LastPlayed: model.UnixTime(card.LastPlayed),
				Standings: collect(playedLadders(card), func(ladder model.Ladder) view.Standing { return r.standing(card, ladder) }),
			}
		})
		profile.Career = r.careerView(id,
			model.SheetAt[*model.Card](r.sheets, model.ClanCard.Of(id)), model.SheetAt[*model.Career](r.sheets, model.ClanCareer.Of(id)),
			func(id int64) string { return r.clans.at(id).Tag })
		return profile, nil
	})
}
