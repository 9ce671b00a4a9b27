package league

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

const (
	// warsShown is the number of wars on a clan's profile.
	warsShown = 5
	// challengesKept is how long after its date an accepted challenge is still shown.
	challengesKept = 14 * 24 * time.Hour
)

// Wars returns a page of a clan's wars. Its cursor counts from the clan's first war, so new ones shift no page.
func (l *League) Wars(ctx context.Context, query view.WarQuery) (view.Wars, error) {
	return answer(ctx, l, func(r *reading) (wars view.Wars, err error) {
		var clanID, rivalID int64
		if clanID, err = r.clanID(query.Clan); err == nil && query.Against != "" {
			rivalID, err = r.clanID(query.Against)
		}
		if err != nil {
			return wars, err
		}
		return r.wars(ctx, clanID, rivalID, query.Outcome, query.Paging)
	})
}

// latestWars returns what a clan's profile shows of its wars.
func (r *reading) latestWars(ctx context.Context, clanID int64) (view.Wars, error) {
	return r.wars(ctx, clanID, 0, view.AnyOutcome, model.Paging{Limit: warsShown})
}

func (r *reading) wars(ctx context.Context, clanID, rivalID int64, outcome view.WarOutcome, paging model.Paging) (view.Wars, error) {
	shown := view.Wars{Clan: r.clans.at(clanID).Tag, Against: r.clans.at(rivalID).Tag}
	cursor, err := paging.Number()
	if err != nil {
		return shown, err
	}
	all := r.warsOf(clanID, rivalID)
	if shown.Challenges, err = r.challenges(ctx, clanID, rivalID, all); err != nil {
		return shown, err
	}
	selected := slices.DeleteFunc(all, func(w war) bool {
		got := r.outcomeOf(w)
		shown.Record.Add(got)
		return outcome != view.AnyOutcome && got != outcome
	})

	end := min(cmp.Or(int(cursor), len(selected)), len(selected))
	start := max(end-paging.Size(), 0)
	shown.Items = collect(selected[start:end], r.warRow)
	slices.Reverse(shown.Items)
	if start > 0 {
		shown.Next = strconv.Itoa(start)
	}
	if shown.HasPrevious = end < len(selected); end+paging.Size() < len(selected) {
		shown.Previous = strconv.Itoa(end + paging.Size())
	}
	return shown, nil
}

// A war is the games of one series, from one clan's point of view.
type war []seriesGame

func (w war) last() seriesGame { return w[len(w)-1] }

func (w war) record() (games model.Record) {
	for _, g := range w {
		games.Add(g.result)
	}
	return games
}

// warsOf returns a clan's wars, against one rival or, for 0, against all, in the order in which they began.
func (r *reading) warsOf(clanID, rivalID int64) []war {
	games := r.gamesBetweenClans(clanID, rivalID)
	wars := make([]war, 0, len(games)/2)
	for run := range runs(games) {
		wars = append(wars, run)
	}
	slices.SortFunc(wars, func(a, b war) int { return byTime(a[0], b[0]) })
	return wars
}

func (r *reading) outcomeOf(w war) view.WarOutcome {
	switch games := w.record(); {
	case r.mayGoOn(len(w), w.last().endedAt):
		return view.WarOpen
	case games.Wins > games.Losses:
		return view.WarWon
	case games.Wins < games.Losses:
		return view.WarLost
	}
	return view.WarDrawn
}

func (r *reading) warRow(w war) view.WarRow {
	return view.WarRow{
		ID: w[0].id, Against: r.clans.at(w[0].rival).Tag, Outcome: r.outcomeOf(w), Games: w.record(), EndedAt: model.UnixTime(w.last().endedAt),
		Maps: collect(w, func(g seriesGame) string { return r.mapOf(g.id) }),
	}
}

// challenges returns those of a clan that pages show, each with the war that came of it.
func (r *reading) challenges(ctx context.Context, clanID, rivalID int64, wars []war) (shown []view.Challenge, err error) {
	all, err := r.q.Challenges(ctx, clanID, r.now.Add(-challengesKept))
	for _, c := range all {
		rival, _ := c.Against(clanID)
		if !c.Stands(r.now) && c.State != model.ChallengeAccepted || rivalID != 0 && rival != rivalID {
			continue
		}
		one := view.Challenge{Challenge: c}
		from, until := max(c.At.Add(-model.ChallengeEarly).Unix(), c.ChangedAt.Unix()), c.At.Add(model.ChallengeLate).Unix()
		at := slices.IndexFunc(wars, func(w war) bool { return w[0].rival == rival && w.last().endedAt >= from && w[0].endedAt <= until })
		if at >= 0 && c.State == model.ChallengeAccepted {
			one.War = new(r.warRow(wars[at]))
		}
		shown = append(shown, one)
	}
	return shown, err
}
