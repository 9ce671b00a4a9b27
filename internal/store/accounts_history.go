package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
)

// TimesDone returns when an account was the actor of an event since a time, the earliest first.
func (q Queries) TimesDone(ctx context.Context, accountID int64, event model.LogEvent, since time.Time) ([]time.Time, error) {
	var seconds []int64
	err := q.db(ctx).Table("log_entries"+q.dialect.useIndex("log_actor_kind")).
		Where("actor_id = ? AND kind = ? AND event = ? AND logged_at > ?", accountID, string(event.Kind()), string(event), since.Unix()).
		Order("id").Pluck("logged_at", &seconds).Error
	times := make([]time.Time, len(seconds))
	for i, at := range seconds {
		times[i] = model.UnixTime(at)
	}
	return times, failed(err)
}

// PassedGauthAs reports whether the log has an account pass gauth under a name.
func (q Queries) PassedGauthAs(ctx context.Context, accountID int64, name model.Name) (bool, error) {
	var passes []string
	err := q.db(ctx).Table("log_entries"+q.dialect.useIndex("log_actor_kind")).Distinct().
		Where("actor_id = ? AND kind = ? AND event = ?", accountID, string(model.LogAuth), string(model.EventGauthPassed)).Pluck("params", &passes).Error
	return slices.ContainsFunc(passes, func(params string) bool { return model.FoldName(params) == encodeParams([]string{name.Key}) }), failed(err)
}

// PlayedMatch is an account's own row in a match.
type PlayedMatch struct {
	MatchID    int64     `json:"match"`
	EndedAt    time.Time `json:"ended_at"`
	ServerID   int64     `json:"server"`
	Mode       string    `json:"mode"`
	Map        string    `json:"map"`
	Nick       string    `json:"nickname"`
	Team       string    `json:"team"`
	Frags      int64     `json:"frags"`
	Deaths     int64     `json:"deaths"`
	Damage     int64     `json:"damage"`
	ShotDamage int64     `json:"shot_damage"`
	Flags      int64     `json:"flags"`
	Teamkills  int64     `json:"teamkills"`
}

// PlayedMatches returns an account's rows in all matches, counted or not, the oldest first.
func (q Queries) PlayedMatches(ctx context.Context, accountID int64) ([]PlayedMatch, error) {
	var (
		m           PlayedMatch
		ended, mode int64
	)
	all := []PlayedMatch{}
	err := q.each(ctx, fmt.Sprintf(`SELECT m.id, m.ended_at, m.server_id, m.mode, COALESCE(maps.name, ''),
		p.nick, p.team, p.frags, p.deaths, p.damage, p.shot_damage, p.flags, p.teamkills
		FROM match_players p JOIN matches m ON m.id = p.match_id LEFT JOIN maps ON maps.id = m.map_id
		WHERE p.account_id = %d AND %s ORDER BY m.ended_at, m.id`, accountID, inHistory),
		[]any{&m.MatchID, &ended, &m.ServerID, &mode, &m.Map, &m.Nick, &m.Team, &m.Frags, &m.Deaths, &m.Damage, &m.ShotDamage, &m.Flags, &m.Teamkills},
		func() error {
			m.EndedAt, m.Mode = model.UnixTime(ended), model.Mode(mode).String()
			all = append(all, m)
			return nil
		})
	return all, err
}
