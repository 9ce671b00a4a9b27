package account

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/store"
)

// Registration says who may register. Any value but Open is Prepared.
type Registration string

// The modes of registration.
const (
	// Prepared admits those whose name an admin has prepared, and gauth holders under their gauth name.
	Prepared Registration = "prepared"
	// Open admits anyone.
	Open Registration = "open"
)

// The rates to which each address outside Config.Trust is held.
var (
	// talkRate covers all that visitors add to the log: joins, chat, commands and keys tried.
	talkRate      = limit.Rate{Burst: 600, Every: 30 * time.Second}
	wrongCodeRate = limit.Per(5, 10*time.Minute)
	registerRate  = limit.Per(20, 24*time.Hour)
	addServerRate = limit.Per(10, time.Hour)
)

// Config is what a [Service] needs. The shell has no use for Registration and Stats.
type Config struct {
	Store     *store.Store
	Directory *Directory
	// Domain is the auth domain of everyday keys.
	Domain       string
	Registration Registration
	Trust        limit.Trust
	Stats        Stats
	Logger       *slog.Logger
}

// Service runs commands, and keeps track of who is in the lobby. It is safe for concurrent use.
type Service struct {
	cfg     Config
	lines   Lines
	journal *journal
	now     func() time.Time

	talk, wrongCodes, registrations, addedServers *limit.AddrLimiter

	// mu guards present, and the changing fields of every Session and invitation.
	mu      sync.Mutex
	present []*Session // in order of arrival
}

// NewService returns a service with nobody present.
func NewService(cfg Config) *Service {
	return &Service{
		cfg: cfg, lines: Lines{Domain: cfg.Domain}, journal: newJournal(cfg.Store, cfg.Logger), now: time.Now,
		talk:          limit.NewAddrLimiter(talkRate, cfg.Trust),
		wrongCodes:    limit.NewAddrLimiter(wrongCodeRate, cfg.Trust),
		registrations: limit.NewAddrLimiter(registerRate, cfg.Trust),
		addedServers:  limit.NewAddrLimiter(addServerRate, cfg.Trust),
	}
}

// Run writes what visitors say and do to the log until ctx ends, then writes what is left and returns nil.
func (s *Service) Run(ctx context.Context) error {
	s.journal.run(ctx)
	return nil
}

// Shell runs a command for the operator, and reports whether it left totals and ratings to be recomputed.
func (s *Service) Shell(ctx context.Context, words []string, say func(line string)) (stale bool, err error) {
	c := &call{Service: s, say: say}
	if err = c.run(ctx, words); err == nil {
		return c.command.recomputes, nil
	}
	if code := model.CodeOf(err); code == model.Internal || code == model.Unavailable {
		return false, err
	}
	return false, errors.New(strings.Join(c.refusal(err), "\n"))
}

// HowToRegister returns what to tell a visitor who has no key.
func (s *Service) HowToRegister(nick string) []string {
	name := nick
	_, taken := s.cfg.Directory.Lookup(nick)
	if _, err := ParseName(nick); err != nil || taken || nick == "unnamed" || strings.Contains(nick, hidden) {
		name = "YOURNAME"
	}
	intro := "to register, get your name by /auth (gauth) or from an admin, then type:"
	if s.cfg.Registration == Open {
		intro = "to register, type these two lines:"
	}
	return append([]string{intro}, s.Steps(name)...)
}

// Steps returns the lines that make a key and register it, for a name that takes no claim code.
func (s *Service) Steps(name string) []string { return s.steps(name, "") }

func (s *Service) steps(name, code string) []string {
	return []string{s.lines.freshKey(name), s.lines.Register(name, code)}
}
