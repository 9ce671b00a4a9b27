package stats

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/judge"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/rating"
	"github.com/sauerworld/sauerworld/internal/store"
	"github.com/sauerworld/sauerworld/master/record"
)

// Lineup says who is there at the end of a record so far, and how they and their match stand.
func (s *Service) Lineup(ctx context.Context, serverID int64, rec *record.Record) (*model.Lineup, error) {
	match, err := s.Preview(ctx, serverID, rec)
	if err != nil {
		return nil, err
	}
	lineup := &model.Lineup{
		Match: rec.ID, Mode: match.Mode, Map: match.Map, Seats: seatsOf(rec),
		Outlook: model.Outlook{Ladder: judge.LadderOf(match.Mode), Unrated: match.Effect.Unrated, Odds: oddsOf(&match)},
	}
	if lineup.Outlook.Ladder == model.NoLadder {
		return lineup, nil
	}
	return lineup, s.store.Read(ctx, func(q store.Queries) error { return addRatings(ctx, q, lineup, s.Now().Unix()) })
}

// seatsOf gives each connection the account of its own login, and never that of one which the game took it for.
func seatsOf(rec *record.Record) []model.Seat {
	seats, left := make([]model.Seat, len(rec.Players)), make([]bool, len(rec.Players))
	for i := range rec.Players {
		p := &rec.Players[i]
		seats[i] = model.Seat{Number: p.Number, Client: p.Client, Nick: p.Nick, Bot: p.Bot, Login: model.Login{AccountID: p.Account}}
	}
	for _, e := range rec.Events {
		switch e.Kind {
		case record.SetTeam:
			seats[e.Player].Team = rec.Teams[e.Team]
		case record.Play, record.Spectate:
			seats[e.Player].Playing = e.Kind == record.Play
		case record.Leave:
			left[e.Player] = true
		default:
		}
	}
	present := seats[:0]
	for i, seat := range seats {
		if !left[i] {
			present = append(present, seat)
		}
	}
	return present
}

func oddsOf(m *model.JudgedMatch) *model.Odds {
	if len(m.Effect.Players) == 0 {
		return nil
	}
	var odds model.Odds
	sides := m.Sides()
	for i, side := range sides {
		if team := m.Verdict.Players[side[0]].Team; team > 0 {
			odds.Names[i] = m.Teams[team-1].Name
		} else {
			odds.Accounts[i] = m.Players[side[0]].AccountID
		}
	}
	odds.Chance = m.Effect.Players.Of(m.Players[sides[0][0]].AccountID).WinChance
	return &odds
}

func addRatings(ctx context.Context, q store.Queries, lineup *model.Lineup, now int64) error {
	ladder := lineup.Outlook.Ladder
	var competitors []model.Competitor
	for _, seat := range lineup.Seats {
		if seat.Login.AccountID != 0 {
			competitors = append(competitors, ladder.Competitor(seat.Login.AccountID))
		}
	}
	figures, err := q.Figures(ctx)
	if err != nil {
		return err
	}
	standings, err := q.Standings(ctx, figures.Generation, competitors)
	for i := range lineup.Seats {
		if login := &lineup.Seats[i].Login; login.AccountID != 0 {
			own := standings[ladder.Competitor(login.AccountID)]
			login.Rating = rating.Round(rating.Current(own, ladder, now).Value)
			login.Provisional = own.On(ladder) == nil || rating.Provisional(own.On(ladder), now)
		}
	}
	return err
}
