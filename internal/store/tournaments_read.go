package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sauerworld/sauerworld/internal/bracket"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/tournament"
)

func errNoTournament(id int64) error { return model.Errorf(model.NotFound, "there is no event %d", id) }

// Tournament returns an event with its bracket, or NotFound. That takes up to seven queries, so q should be a transaction.
func (q Queries) Tournament(ctx context.Context, id int64) (*tournament.Tournament, error) {
	t := new(tournament.Tournament)
	err := q.each(ctx, fmt.Sprint("SELECT "+tournamentColumns+", rules FROM tournaments WHERE id = ", id),
		append(tournamentFields(t), &t.Rules), func() error { return nil })
	if err != nil || t.ID == 0 {
		return nil, cmp.Or(err, errNoTournament(id))
	}
	if err := entrantList.read(ctx, q, id, &t.Entrants); err != nil {
		return nil, err
	}
	entrants := make(map[int64]*model.Entrant, len(t.Entrants))
	for i := range t.Entrants {
		entrants[t.Entrants[i].ID] = &t.Entrants[i]
	}
	err = q.addEntrantPlayers(ctx, fmt.Sprint("WHERE p.tournament_id = ", id), func(_, entrantID int64) *model.Entrant { return entrants[entrantID] })
	if err != nil || t.StartedAt.IsZero() {
		return t, err
	}
	err = cmp.Or(gameList.read(ctx, q, id, &t.Games), rulingList.read(ctx, q, id, &t.Rulings),
		strikeList.read(ctx, q, id, &t.Strikes), restartList.read(ctx, q, id, &t.Restarts))
	if err != nil {
		return nil, err
	}
	return t, t.Build()
}

// addEntrantPlayers gives entrants their players p, of those that the end of a query selects.
func (q Queries) addEntrantPlayers(ctx context.Context, selection string, entrant func(tournamentID, entrantID int64) *model.Entrant) error {
	var (
		tournamentID int64
		p            playerRow
	)
	query := "SELECT p.tournament_id, " + qualified("p", playerList.columns) + ", a.name, a.banned, a.clan_id " +
		"FROM tournament_players p JOIN accounts a ON a.id = p.account_id " + selection + " ORDER BY p.tournament_id, p.position"
	targets := append(append([]any{&tournamentID}, playerList.fields(&p)...), &p.Name, &p.Banned, &p.ClanID)
	return q.each(ctx, query, targets, func() error {
		switch e := entrant(tournamentID, p.entrantID); {
		case e == nil:
		case p.invited:
			e.Invited = append(e.Invited, p.EntrantPlayer)
		default:
			e.Players = append(e.Players, p.EntrantPlayer)
		}
		return nil
	})
}

// TournamentRevision returns an event's revision in one cheap query, or NotFound.
func (q Queries) TournamentRevision(ctx context.Context, id int64) (int64, error) {
	revision, err := q.number(ctx, "SELECT revision FROM tournaments WHERE id = ?", id)
	if err == nil && revision == 0 {
		err = errNoTournament(id)
	}
	return revision, err
}

// RunningTournaments returns the revision of each running event, by id. It reads only an index.
func (q Queries) RunningTournaments(ctx context.Context) (map[int64]int64, error) {
	var id, revision int64
	revisions := map[int64]int64{}
	return revisions, q.each(ctx, "SELECT id, revision FROM tournaments WHERE state"+inStates(model.TournamentRunning),
		[]any{&id, &revision}, func() error { revisions[id] = revision; return nil })
}

// CountTournaments returns how many events are in one of the states.
func (q Queries) CountTournaments(ctx context.Context, states ...model.TournamentState) (int, error) {
	n, err := q.number(ctx, "SELECT COUNT(*) FROM tournaments WHERE state"+inStates(states...))
	return int(n), err
}

// inStates spells a list of states for a WHERE clause. It leaves out any that is none of the constants.
func inStates(states ...model.TournamentState) string {
	quoted := []string{"''"}
	for _, s := range states {
		switch s {
		case model.TournamentOpen, model.TournamentRunning, model.TournamentFinished, model.TournamentCancelled:
			quoted = append(quoted, "'"+string(s)+"'")
		}
	}
	return " IN (" + strings.Join(quoted, ", ") + ")"
}

// Tournaments returns events with their winners, the latest start first, in three queries.
func (q Queries) Tournaments(ctx context.Context, f tournament.Filter) (list []tournament.Summary, err error) {
	query := "SELECT " + tournamentColumns + ", (SELECT COUNT(*) FROM tournament_entrants WHERE tournament_id = id AND seed > 0) FROM tournaments WHERE id > 0"
	if f.IDs != nil {
		query += " AND id" + in(f.IDs)
	}
	if f.States != nil {
		query += " AND state" + inStates(f.States...)
	}
	if f.OrganiserID != 0 {
		query += fmt.Sprint(" AND organiser_id = ", f.OrganiserID)
	}
	if query += " ORDER BY starts_at DESC, id DESC"; f.Limit > 0 {
		query += fmt.Sprintf(" LIMIT %d OFFSET %d", f.Limit, max(0, f.Offset))
	}
	var s tournament.Summary
	err = q.each(ctx, query, append(tournamentFields(&s.Tournament), &s.EntrantCount), func() error { list = append(list, s); return nil })
	if err != nil {
		return nil, err
	}
	return list, q.addWinners(ctx, list)
}

func (q Queries) addWinners(ctx context.Context, list []tournament.Summary) error {
	var ids []int64
	for i := range list {
		if list[i].WinnerID != 0 {
			ids = append(ids, list[i].ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var (
		id      int64
		e       model.Entrant
		winners = map[int64]*model.Entrant{}
	)
	err := q.each(ctx, "SELECT t.id, "+qualified("e", entrantList.columns)+" FROM tournaments t "+
		"JOIN tournament_entrants e ON e.tournament_id = t.id AND e.entrant_id = t.winner_id WHERE t.id"+in(ids),
		append([]any{&id}, entrantList.fields(&e)...), func() error { winners[id] = new(e); return nil })
	if err != nil {
		return err
	}
	for i := range list {
		list[i].Winner = winners[list[i].ID]
	}
	return q.addEntrantPlayers(ctx, "JOIN tournaments t ON t.id = p.tournament_id AND t.winner_id = p.entrant_id WHERE t.id"+in(ids),
		func(id, _ int64) *model.Entrant { return winners[id] })
}

// Participations returns the events that an account has entered or is invited to, or that a clan's teams have started in.
// The latest start is first. Those with a low Place are its trophies.
func (q Queries) Participations(ctx context.Context, of model.Competitor) (all []model.Participation, err error) {
	from := fmt.Sprint("p.invited FROM tournament_players p JOIN tournament_entrants e ON e.tournament_id = p.tournament_id AND e.entrant_id = p.entrant_id ",
		"JOIN tournaments t ON t.id = e.tournament_id WHERE p.account_id = ", of.ID)
	if of.Clan {
		from = fmt.Sprint("0 FROM tournament_entrants e JOIN tournaments t ON t.id = e.tournament_id WHERE e.clan_id != 0 AND e.clan_id = ", of.ID)
	}
	var (
		p model.Participation
		e model.Entrant
	)
	query := "SELECT t.id, t.title, t.state, t.starts_at, e.entrant_id, e.team, e.team_hidden, e.status, e.seed, e.place, " + from +
		" ORDER BY t.starts_at DESC, t.id DESC, e.position"
	targets := []any{&p.TournamentID, &p.Title, &p.State, unixColumn{&p.StartsAt}, &e.ID, &e.Team, &e.TeamHidden, &p.Status, &p.Seed, &p.Place, &p.Invited}
	err = q.each(ctx, query, targets, func() error {
		if p.EntrantID, p.Team = e.ID, ""; e.Team != "" {
			p.Team = e.Name()
		}
		all = append(all, p)
		return nil
	})
	return all, err
}

// TournamentGame says where a match is attached.
type TournamentGame struct {
	TournamentID int64
	Title        string
	Pairing      bracket.Key
	State        model.GameState
}

// TournamentGames returns where a match is attached, which is nowhere for most.
func (q Queries) TournamentGames(ctx context.Context, matchID int64) (games []TournamentGame, err error) {
	var g TournamentGame
	err = q.each(ctx, fmt.Sprint("SELECT t.id, t.title, g.pairing, g.state FROM tournament_games g JOIN tournaments t ON t.id = g.tournament_id WHERE g.match_id = ", matchID),
		[]any{&g.TournamentID, &g.Title, &g.Pairing, &g.State}, func() error { games = append(games, g); return nil })
	return games, err
}
