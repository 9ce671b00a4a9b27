package app

import (
	"context"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/league"
)

func (n *node) newAccountService() *account.Service {
	return account.NewService(account.Config{
		Store: n.store, Directory: n.accounts, Stats: leagueFigures{n.league}, Logger: n.log,
		Domain: n.Domain, Registration: account.Registration(n.Registration), Trust: n.Trust,
	})
}

// leagueFigures gives the lobby's stats command the figures of the player's page.
type leagueFigures struct{ league *league.League }

func (l leagueFigures) Figures(ctx context.Context, name string) (account.Figures, error) {
	profile, err := l.league.Player(ctx, name)
	if err != nil {
		return account.Figures{}, err
	}
	figures := account.Figures{Name: profile.Account.Name, Totals: profile.Totals}
	for _, card := range profile.Ladders {
		figures.Standings = append(figures.Standings, card.Standing)
	}
	return figures, nil
}
