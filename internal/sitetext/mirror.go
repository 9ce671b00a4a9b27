// Package sitetext holds what a host says of their site: its name, its rules, and whom to ask.
package sitetext

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

// pollEvery is how soon an edit made by the shell or another node shows here.
const pollEvery = time.Second

// Mirror keeps the site in memory, since every page shows its name. It is safe for concurrent use.
type Mirror struct {
	store *store.Store
	// refreshing keeps an older reading from replacing a newer one.
	refreshing sync.Mutex
	current    atomic.Pointer[model.Site]
}

// NewMirror returns a mirror of a site that says nothing. [Mirror.Refresh] fills it.
func NewMirror(st *store.Store) *Mirror {
	m := &Mirror{store: st}
	m.current.Store(new(model.Site))
	return m
}

// Site returns the site as it was last read. The caller must not change it.
func (m *Mirror) Site() model.Site { return *m.current.Load() }

// Run keeps the mirror up to date until ctx ends. The other services report a database that is away.
func (m *Mirror) Run(ctx context.Context) error {
	retry.Every(ctx, pollEvery, retry.Outage{Logger: slog.New(slog.DiscardHandler)}, m.Refresh)
	return nil
}

// Refresh reads the site again.
func (m *Mirror) Refresh(ctx context.Context) error {
	m.refreshing.Lock()
	defer m.refreshing.Unlock()
	texts, err := m.store.SiteTexts(ctx)
	if err != nil {
		return err
	}
	staff, err := m.store.Admins(ctx)
	if err != nil {
		return err
	}
	site := model.Site{Texts: texts}
	for _, a := range staff {
		if !a.Banned && a.Office == model.OfficeAdmin {
			site.Admins = append(site.Admins, a.Name)
		}
	}
	slices.Sort(site.Admins)
	m.current.Store(&site)
	return nil
}
