package presence

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/retry"
	"github.com/sauerworld/sauerworld/internal/store"
)

const (
	// syncEvery is how soon the staff on other nodes see a visitor, and how soon their orders take effect.
	syncEvery = 500 * time.Millisecond
	// lastSync bounds the wait for the database at shutdown.
	lastSync = 2 * time.Second
	// mutedNick is the nickname of whoever arrives from a muted address, since a nickname is speech too.
	mutedNick = "muted"
)

// sanctions holds the times until which addresses and accounts are kept out or silent.
// It is in memory alone, since a player's address is never stored. Room.mu guards it.
type sanctions struct {
	keptOut       map[exclusion]time.Time
	mutedAddrs    map[netip.Addr]time.Time
	mutedAccounts map[int64]time.Time
}

// exclusion is an address that is kept out. If that is for an account's ban, it ends with the ban.
type exclusion struct {
	addr     netip.Addr
	bannedID int64
}

func newSanctions() sanctions {
	return sanctions{keptOut: map[exclusion]time.Time{}, mutedAddrs: map[netip.Addr]time.Time{}, mutedAccounts: map[int64]time.Time{}}
}

// impose sets the end of a sanction, and forgets those that are over.
func impose[K comparable](ends map[K]time.Time, who K, now, end time.Time) {
	ends[who] = end
	maps.DeleteFunc(ends, func(_ K, end time.Time) bool { return !end.After(now) })
}

// synced is what a room and the database last agreed on.
type synced struct {
	sync.Mutex
	lastOrder int64
	listed    []model.Visitor
	listedAt  time.Time
}

// Run lists the visitors for the staff on every node, and carries out their orders, until ctx ends. It then returns nil.
func (r *Room) Run(ctx context.Context, logger *slog.Logger) error {
	outage := retry.Outage{Logger: logger, Began: "cannot read kicks and mutes", Ended: "reading kicks and mutes again"}
	retry.Every(ctx, syncEvery, outage, r.Sync)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSync)
	defer cancel()
	_ = r.Sync(ctx) // Visitors that stay listed expire.
	return nil
}

// Sync carries out the orders that have been committed, and lists the visitors if they have changed.
func (r *Room) Sync(ctx context.Context) error {
	r.synced.Lock()
	defer r.synced.Unlock()
	if len(r.Visitors())+len(r.synced.listed) == 0 {
		return nil
	}
	orders, err := r.cfg.Store.LobbyOrders(ctx, r.synced.lastOrder)
	if err != nil {
		return err
	}
	for _, o := range orders {
		r.synced.lastOrder = o.ID
		for _, s := range r.find(func(s *Session) bool { return s.id == o.VisitID }) {
			s.obey(o)
		}
	}

	present, now := r.Visitors(), r.cfg.Now()
	if slices.Equal(present, r.synced.listed) && now.Sub(r.synced.listedAt) < store.VisitorsBeat {
		return nil
	}
	err = r.cfg.Store.Write(ctx, func(tx *store.Tx) error { return tx.ReplaceVisitors(ctx, r.synced.listed, present, now) })
	if err == nil {
		r.synced.listed, r.synced.listedAt = present, now
	}
	return err
}

// Visitors returns who is here, in order of arrival.
func (r *Room) Visitors() []model.Visitor {
	r.mu.Lock()
	defer r.mu.Unlock()
	visitors := make([]model.Visitor, len(r.present))
	for i, s := range r.present {
		a := s.actor()
		visitors[i] = model.Visitor{
			ID: s.id, ClientNum: s.ClientNum(), Nick: s.nick, AccountID: a.AccountID, Name: a.Name, Staff: a.Role&ops.Staff != 0, Muted: s.muteLeft() > 0,
		}
	}
	return visitors
}

// KeepsOut reports whether someone at that address was put out a short while ago.
func (r *Room) KeepsOut(addr netip.Addr) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for x, end := range r.keptOut {
		if x.addr == addr && end.After(r.cfg.Now()) && (x.bannedID == 0 || r.cfg.Directory.Banned()[x.bannedID]) {
			return true
		}
	}
	return false
}

func (s *Session) obey(o model.LobbyOrder) {
	reason := ""
	if o.Reason != "" {
		reason = ": " + o.Reason
	}
	r, now := s.room, s.room.cfg.Now()
	r.mu.Lock()
	if o.Kick {
		s.putOut(fmt.Sprintf("you are kicked for %s%s", model.Length(o.Length), reason), o.Length, 0)
		r.mu.Unlock()
		return
	}
	s.mutedUntil = now.Add(o.Length)
	if !r.cfg.Trust.Contains(s.Addr()) {
		impose(r.mutedAddrs, s.Addr(), now, s.mutedUntil)
	}
	if id := s.actor().AccountID; id != 0 {
		impose(r.mutedAccounts, id, now, s.mutedUntil)
	}
	r.mu.Unlock()
	if o.Length == 0 {
		s.Tell("you are no longer muted")
	} else {
		s.Tell(fmt.Sprintf("you are muted for %s%s", model.Length(o.Length), reason))
	}
}

// putOut spares a trusted address, which may be that of the staff or of a whole hall. The caller holds room.mu.
func (s *Session) putOut(why string, length time.Duration, bannedID int64) {
	s.outFor = why
	if r := s.room; !r.cfg.Trust.Contains(s.Addr()) {
		impose(r.keptOut, exclusion{s.Addr(), bannedID}, r.cfg.Now(), r.cfg.Now().Add(length))
	}
}

// MustLeave returns why a visitor who is kicked or banned must be disconnected, or "" for any other.
// From then on the session takes no chat, nickname or command.
func (s *Session) MustLeave() string {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	for _, id := range [...]int64{s.accountID, s.staffAccountID} {
		if entry, _ := s.room.cfg.Directory.ByID(id); entry.Banned && s.outFor == "" {
			s.putOut(fmt.Sprintf("the account %s is banned", entry.Name), ops.KickLength, id)
		}
	}
	return s.outFor
}

// muteLeft holds an address's mute against its guests only, since others may share it. The caller holds room.mu.
func (s *Session) muteLeft() time.Duration {
	r, a := s.room, s.actor()
	end := r.mutedAccounts[a.AccountID]
	if a.Role == ops.Guest {
		end = r.mutedAddrs[s.Addr()]
	}
	return max(end.Sub(r.cfg.Now()), s.mutedUntil.Sub(r.cfg.Now()))
}

func (s *Session) muted() time.Duration {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.muteLeft()
}

// maySpeak reports whether the visitor may put words before others or in the log, and tells them if not.
func (s *Session) maySpeak() bool {
	if why := s.MustLeave(); why != "" {
		s.Tell(why)
		return false
	}
	left := s.muted()
	if left > 0 {
		s.Tell("you are muted, with " + model.Length(left) + " to go")
	}
	return left <= 0
}
