package league

import (
	"context"
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/summary"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Clans returns a page of all clans but the disbanded: those with a rank by rating, then the other rated ones, then
// the rest by their latest match.
func (l *League) Clans(ctx context.Context, paging model.Paging) (model.Page[view.ClanRow], error) {
	return answer(ctx, l, func(r *reading) (model.Page[view.ClanRow], error) {
		ranking, err := newRanking(paging)
		if err != nil {
			return model.Page[view.ClanRow]{}, err
		}
		for id, clan := range r.clans.all() {
			switch value, ranked := r.position(model.ClanLadder, id); {
			case clan.Disbanded():
			case ranked:
				ranking.offer(id, 2*tier+value)
			case !math.IsNaN(value):
				ranking.offer(id, tier+value)
			default:
				ranking.offer(id, float64(r.boards.clansPlayed.at(id)))
			}
		}
		page := ranking.page()
		ids := collect(page.Items, placeID)
		clans, err := r.q.ClansByID(ctx, ids)
		if err == nil {
			err = r.loadStandingsAndTotals(ctx, collect(ids, model.ClanOf))
		}
		return fill(page, func(p place) view.ClanRow {
			c := model.ClanOf(p.id)
			row := view.ClanRow{Clan: clans[p.id], Totals: r.totalsOf(c).In(model.AnyMode), LastPlayed: model.UnixTime(r.recent(c).LastPlayed)}
			if len(r.standings[c]) > 0 {
				row.Standing = new(r.rankedStanding(model.ClanLadder, p.id))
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
		players := collect(members, func(a model.Account) model.Competitor { return model.PlayerOf(a.ID) })
		if err := r.loadStandingsAndTotals(ctx, append(players, model.ClanOf(id)), summary.CareerKey(model.ClanOf(id))); err != nil {
			return profile, err
		}
		if profile.Career, err = r.career(ctx, model.ClanOf(id)); err != nil {
			return profile, err
		}
		if profile.Wars, err = r.latestWars(ctx, id); err != nil {
			return profile, err
		}

		profile.Clan = r.clans.at(id)
		profile.Clan.MemberCount = len(members)
		profile.Members = collect(members, func(a model.Account) view.Member {
			c := model.PlayerOf(a.ID)
			return view.Member{
				Account: a, Totals: r.totalsOf(c).In(model.AnyMode), LastPlayed: model.UnixTime(r.recent(c).LastPlayed),
				Standings: collect(r.standings[c], func(s model.Standing) view.Standing { return r.standing(s.Ladder, a.ID) }),
			}
		})
		return profile, nil
	})
}
