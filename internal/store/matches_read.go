package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/sauerworld/sauerworld/internal/model"
)

// Map is a map that some match was played on.
type Map struct {
	ID   int64
	Name string
}

// MapsAfter returns the maps with a higher id than after, by rising id.
func (q Queries) MapsAfter(ctx context.Context, after int64) ([]Map, error) {
	var maps []Map
	err := q.db(ctx).Where("id > ?", after).Order("id").Find(&maps).Error
	return maps, failed(err)
}

// Matches returns those of the matches that exist, oldest first.
func (q Queries) Matches(ctx context.Context, ids []int64) ([]*model.Match, error) {
	return q.matchesWhere(ctx, in(ids))
}

// MatchesAfter returns the next matches of the history, oldest first.
func (q Queries) MatchesAfter(ctx context.Context, after, most int64) ([]*model.Match, error) {
	return q.matchesWhere(ctx, fmt.Sprintf(" BETWEEN %d AND %d", after+1, after+most))
}

// matchesWhere reads the matches whose id meets a condition. It scans into int64 throughout,
// since database/sql converts to any other number by way of text.
func (q Queries) matchesWhere(ctx context.Context, condition string) ([]*model.Match, error) {
	var (
		matches []*model.Match
		m       model.Match
		teams   []byte

		endedAt, mode, ladder, clanMatch, evidence, vouched, void, masterMode int64
	)
	query := "SELECT " + matchColumns + ", (SELECT name FROM maps WHERE maps.id = map_id) FROM matches WHERE id" + condition + " ORDER BY id"
	targets := []any{
		&m.ID, &endedAt, &m.ServerID, &m.MapID, &mode, &ladder, &clanMatch, &evidence, &vouched, &void, &masterMode, &teams, &m.Digest, &m.Map,
	}
	err := q.each(ctx, query, targets, func() error {
		match := m
		match.EndedAt, match.Mode, match.MasterMode = model.UnixTime(endedAt), model.Mode(mode), model.MasterMode(masterMode)
		match.Ladder, match.ClanMatch = model.Ladder(ladder), clanMatch != 0
		match.Evidence, match.Vouched, match.Void = model.Evidence(evidence), vouched != 0, void != 0
		var stored []storedTeam
		if err := json.Unmarshal(teams, &stored); err != nil {
			return fmt.Errorf("teams of match %d: %w", m.ID, err)
		}
		for _, team := range stored {
			match.Teams = append(match.Teams, model.Team(team))
		}
		matches = append(matches, &match)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return matches, q.addPlayers(ctx, matches, condition)
}

func (q Queries) addPlayers(ctx context.Context, matches []*model.Match, condition string) error {
	var (
		p model.Participant

		matchID, place, bot, frags, deaths, damage, shotDamage, flags, teamkills, accuracy, presence, result int64
	)
	query := "SELECT " + playerColumns + " FROM match_players WHERE match_id" + condition + " ORDER BY match_id, place"
	targets := []any{
		&matchID, &place, &p.AccountID, &p.ClanID, &bot, &p.Nick, &p.Team, &frags, &deaths, &damage, &shotDamage,
		&flags, &teamkills, &accuracy, &presence, &result,
	}
	return q.each(ctx, query, targets, func() error {
		for len(matches) > 0 && matches[0].ID < matchID {
			matches = matches[1:]
		}
		if len(matches) == 0 || matches[0].ID != matchID {
			return nil // stored after the matches were read
		}
		p.Score = model.Score{Frags: int(frags), Deaths: int(deaths), Damage: int(damage), ShotDamage: int(shotDamage), Flags: int(flags)}
		p.Bot, p.Teamkills, p.Accuracy = bot != 0, int(teamkills), int(accuracy)
		p.Presence, p.Result = model.Presence(presence), model.Result(result)
		matches[0].Players = append(matches[0].Players, p)
		return nil
	})
}

// CardsChanged returns the keys of the cards that the matches after one id, up to another, may have changed.
func (q Queries) CardsChanged(ctx context.Context, after, upTo int64) ([]model.SheetKey, error) {
	var keys []model.SheetKey
	var a, b int64
	collect := func(query string, first, second model.SheetKind) error {
		return q.each(ctx, fmt.Sprintf("%s BETWEEN %d AND %d", query, after+1, upTo), []any{&a, &b}, func() error {
			keys = append(keys, first.Of(a), second.Of(b))
			return nil
		})
	}
	if err := collect("SELECT map_id, server_id FROM matches WHERE id", model.MapCard, model.ServerCard); err != nil {
		return nil, err
	}
	err := collect("SELECT account_id, clan_id FROM match_players WHERE match_id", model.PlayerCard, model.ClanCard)
	return keys, err
}

// LatestOfServer returns a server's newest match, or nothing.
func (q Queries) LatestOfServer(ctx context.Context, serverID int64) ([]*model.Match, error) {
	id, err := q.latestOfServer(ctx, serverID)
	if err != nil {
		return nil, err
	}
	return q.Matches(ctx, []int64{id})
}

// ServerHasMatches reports whether any match of the server is stored.
func (q Queries) ServerHasMatches(ctx context.Context, serverID int64) (bool, error) {
	id, err := q.latestOfServer(ctx, serverID)
	return id != 0, err
}

func (q Queries) latestOfServer(ctx context.Context, serverID int64) (int64, error) {
	return q.number(ctx, "SELECT MAX(id) FROM matches WHERE server_id = ?", serverID)
}

// EachMatchHead visits the matches after an id, oldest first, without Map, MasterMode, Teams,
// Players and Digest. A match is valid only during its visit.
func (q Queries) EachMatchHead(ctx context.Context, after int64, visit func(*model.Match)) error {
	var m model.Match
	var endedAt, small int64
	// Fetching a column costs more than finding its row, so the small ones travel as one number.
	query := fmt.Sprintf("SELECT id, ended_at, server_id, map_id, "+
		"mode + 256 * (ladder + 256 * (evidence + 256 * (clan_match + 2 * vouched + 4 * void))) FROM matches WHERE id > %d ORDER BY id", after)
	return q.each(ctx, query, []any{&m.ID, &endedAt, &m.ServerID, &m.MapID, &small}, func() error {
		m.EndedAt, m.Mode, m.Ladder, m.Evidence = model.UnixTime(endedAt), model.Mode(uint8(small)), model.Ladder(small>>8), model.Evidence(small>>16)
		m.ClanMatch, m.Vouched, m.Void = small>>24&1 != 0, small>>25&1 != 0, small>>26&1 != 0
		visit(&m)
		return nil
	})
}
