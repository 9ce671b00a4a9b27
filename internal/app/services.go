package app

import (
	"context"
	"errors"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/league"
	"github.com/sauerworld/sauerworld/internal/referee"
	"github.com/sauerworld/sauerworld/internal/sitetext"
	"github.com/sauerworld/sauerworld/internal/stats"
	"github.com/sauerworld/sauerworld/internal/store"
)

// database is the flag of every command that works on the data.
type database struct {
	DB        string `default:"sauerworld.db" help:"A SQLite path, or mysql://user:password@host:3306/name."`
	BackupDir string `group:"Backups" placeholder:"DIR" help:"Where to back up before an upgrade and on a schedule, or off (default: the SQLite path followed by .backups; for MySQL, sauerworld.backups)."`
}

// services is an open database and the layers on it that roles and commands share.
type services struct {
	store    *store.Store
	accounts *account.Directory
	site     *sitetext.Mirror
	stats    *stats.Service
	league   *league.League
	referee  *referee.Referee
}

// with opens the database, calls use and closes the database again. None of
// the services runs in the background unless use starts it.
func (d database) with(ctx context.Context, con *console, use func(*services) error) (err error) {
	if err := d.backUpBeforeUpgrade(ctx, con.log); err != nil {
		return err
	}
	st, err := store.Open(ctx, d.DB)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, st.Close()) }()
	s := &services{store: st, accounts: account.NewDirectory(st, con.log), site: sitetext.NewMirror(st), stats: stats.New(st, con.log)}
	s.league = league.New(st, s.accounts)
	s.referee = referee.New(st, con.log)
	s.stats.Hooks = append(s.stats.Hooks, s.referee.Count)
	if err := s.stats.Open(ctx); err != nil {
		return err
	}
	if err := s.accounts.Refresh(ctx); err != nil {
		return err
	}
	if err := s.site.Refresh(ctx); err != nil {
		return err
	}
	return use(s)
}

// addServices runs the services' background work, which outlasts the roles.
func (n *node) addServices() {
	n.addTask("accounts", n.accounts.Run)
	n.addTask("erasures", n.finishErasures)
	n.addTask("bans", n.liftEndedBans)
	n.addTask("stats", n.stats.Run)
	// In a demo anyone can sign in as an admin, and must not make the host post anywhere.
	if !n.demo {
		n.addTask("webhooks", n.sendWebhooks)
	}
	if n.plays(rolePortal) || n.plays(roleLobby) {
		n.addTask("site", n.site.Run)
		n.addTask("duels", n.pairDuels)
	}
	if n.plays(rolePortal) {
		n.addTask("league", n.league.Run)
	}

	counter(n, "matches_total", "Matches stored by this node.", func() int64 { return n.stats.Stats().Matches })
	counter(n, "match_rows_total", "Players' rows in those matches.", func() int64 { return n.stats.Stats().Rows })
	counter(n, "match_commits_total", "Commits that those matches shared.", func() int64 { return n.stats.Stats().Commits })
	gauge(n, "accounts", "Accounts known to this node.", n.accounts.Len)
	counter(n, "database_queries_total", "Read queries sent to the database.", n.store.QueryCount)
}
