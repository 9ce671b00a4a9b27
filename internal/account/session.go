package account

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/model"
)

// The most characters of a visitor's text that are shown and logged.
const (
	maxNickLen = 24  // the game's 15, and room for what Redact puts in
	maxTextLen = 260 // all that the game's console takes
)

const slowDown = "that is more than the public log takes at once: wait a minute, then try again"

// Visitor is someone in the lobby, as the rules see them.
type Visitor interface {
	// ClientNum is the number that the game shows beside the visitor's nickname.
	ClientNum() int
	// Addr is for rate limits only, and is never stored.
	Addr() netip.Addr
	// Tell prints a line on the visitor's console. It must not block or call back into the Session.
	Tell(line string)
	// Prove challenges the visitor to show that their game holds the private half of key, stored
	// under that name. A model.Error tells the visitor what went wrong.
	Prove(ctx context.Context, name string, key auth.PublicKey) error
}

// Identity is what a visitor has proved.
type Identity struct {
	// Account is the name of the visitor's account, or empty.
	Account   string
	AccountID int64
	// Admin is set by the admin key only. An admin may not have registered yet, and so have no AccountID.
	Admin bool
	// Gauth is the name that the game's official master has confirmed, or empty.
	Gauth string
}

// Session is one visit to the lobby. Its methods may be called from any goroutine,
// and all but Command return at once. Each records in the public log what it is told.
type Session struct {
	service *Service
	visitor Visitor

	// The rest is guarded by service.mu.
	nick string
	// account and key are the account that the visitor passed as, and the key that it had then.
	account string
	key     auth.PublicKey
	admin   Admin
	gauth   string
	// claimCode is the code of a name that was prepared for this visitor, who then need not type it.
	claimCode  string
	invitation *invitation
}

// Enter starts a visit, which must be ended by [Session.Leave].
func (s *Service) Enter(v Visitor, nick string) *Session {
	session := &Session{service: s, visitor: v, nick: public(nick, maxNickLen)}
	s.mu.Lock()
	s.present = append(s.present, session)
	s.mu.Unlock()
	session.record(model.LogVisit, "joined the lobby.")
	return session
}

// Leave ends the visit, and with it any invitation.
func (s *Session) Leave() {
	s.service.mu.Lock()
	place := slices.Index(s.service.present, s)
	if place >= 0 {
		s.service.present = slices.Delete(s.service.present, place, place+1)
	}
	ended := s.invitation.end()
	s.service.mu.Unlock()

	if place >= 0 {
		s.record(model.LogVisit, "left the lobby.")
	}
	if ended != nil {
		ended.voidedBy(s)
	}
}

// Nick returns the visitor's nickname as it may be shown.
func (s *Session) Nick() string {
	s.service.mu.Lock()
	defer s.service.mu.Unlock()
	return s.nick
}

// Rename changes the nickname and returns it as it may be shown.
// If the visitor is over a limit, they are told so and the nickname stays.
func (s *Session) Rename(nick string) (shown string, ok bool) {
	shown = public(nick, maxNickLen)
	if shown != s.Nick() && !s.recordOrRefuse(model.LogVisit, "took the nickname "+shown+".") {
		return s.Nick(), false
	}
	s.service.mu.Lock()
	defer s.service.mu.Unlock()
	s.nick = shown
	return shown, true
}

// Chat returns what the visitor said as it may be passed on. What the log has no room for is not passed on.
func (s *Session) Chat(text string) (relay string, ok bool) {
	relay = public(text, maxTextLen)
	if relay == "" || !s.recordOrRefuse(model.LogChat, "said: "+relay) {
		return "", false
	}
	if strings.Count(relay, hidden) > strings.Count(text, hidden) {
		s.visitor.Tell("part of that looked like a key, code or address, and was hidden: others saw " + relay)
	}
	return relay, true
}

// KeyPassed records that the master confirmed the visitor's everyday key for that account.
// It reports false if the account has no key that could pass.
func (s *Session) KeyPassed(name string) (Entry, bool) {
	entry, _ := s.service.cfg.Directory.Lookup(name)
	key, ok := entry.Key()
	if !ok {
		s.KeyFailed(name)
		return entry, false
	}
	s.become(entry.Name, key)
	s.record(model.LogAuth, "passed the key test, under the nickname "+s.Nick()+".")
	return entry, true
}

// KeyFailed records that the visitor's everyday key did not pass.
func (s *Session) KeyFailed(name string) {
	s.record(model.LogAuth, "failed the key test as "+public(name, MaxNameLen)+".")
}

// GauthPassed records that the game's official master confirmed the visitor under that name.
func (s *Session) GauthPassed(name string) {
	s.service.mu.Lock()
	s.gauth = name
	s.service.mu.Unlock()
	s.record(model.LogAuth, "passed gauth as "+public(name, MaxNameLen)+".")
}

// GauthFailed records that the game's official master did not confirm the visitor.
func (s *Session) GauthFailed(name string) {
	s.record(model.LogAuth, "failed gauth as "+public(name, MaxNameLen)+".")
}

// AdminPassed records that the visitor answered a challenge for the key of a, which came from [Directory.Admin].
func (s *Session) AdminPassed(a Admin) {
	s.service.mu.Lock()
	s.admin = a
	s.service.mu.Unlock()
	s.record(model.LogAuth, "passed the admin key test.")
}

// AdminFailed records that the visitor offered a key under a private domain, and did not pass.
func (s *Session) AdminFailed() { s.record(model.LogAuth, "failed the admin key test.") }

// Identity returns what the visitor has proved and that still holds:
// a ban, a demotion or a change of key takes effect on those who are present.
func (s *Session) Identity() Identity {
	s.service.mu.Lock()
	defer s.service.mu.Unlock()
	return s.identity()
}

func (s *Session) identity() Identity {
	directory := s.service.cfg.Directory
	if admin, ok := directory.AdminByHash(s.admin.DomainHash); ok {
		return Identity{Account: admin.Name, AccountID: admin.AccountID, Admin: true, Gauth: s.gauth}
	}
	entry, _ := directory.Lookup(s.account)
	if key, ok := entry.Key(); ok && key == s.key {
		return Identity{Account: entry.Name, AccountID: entry.ID, Gauth: s.gauth}
	}
	return Identity{Gauth: s.gauth}
}

// become makes the visitor that account. Admin power stays only if it is the same account's.
func (s *Session) become(account string, key auth.PublicKey) {
	s.service.mu.Lock()
	defer s.service.mu.Unlock()
	s.account, s.key = account, key
	if model.FoldName(s.admin.Name) != model.FoldName(account) {
		s.admin = Admin{}
	}
}

// Command runs the text of a /servcmd, and tells the visitor the outcome. It may wait for the
// database or for [Visitor.Prove].
func (s *Session) Command(ctx context.Context, line string) {
	service := s.service
	if !s.Identity().Admin && !service.talk.Allow(s.visitor.Addr(), service.now()) {
		service.journal.skip()
		s.visitor.Tell(slowDown)
		return
	}
	words := strings.Fields(line)
	c := &call{Service: service, session: s, say: s.visitor.Tell}
	err := c.run(ctx, words)
	switch {
	case err == nil && c.logged:
	case err == nil:
		service.journal.add(s.entry(model.LogCommand, fmt.Sprintf(`ran "%s".`, c.asLogged(words))))
	case ctx.Err() != nil:
		service.journal.add(s.entry(model.LogCommand, fmt.Sprintf(`tried "%s", and left before it was done.`, c.asLogged(words))))
	default:
		if code := model.CodeOf(err); code == model.Internal || code == model.Unavailable {
			service.cfg.Logger.Error("a lobby command failed", "command", c.asLogged(words), "error", err)
		}
		refusal := c.refusal(err)
		service.journal.add(s.entry(model.LogCommand, fmt.Sprintf(`tried "%s" and was refused: %s.`, c.asLogged(words), refusal[0])))
		c.sayAll(refusal...)
	}
}

// entry returns a log entry with the visitor as its actor. A nickname proves nothing, and is marked so.
func (s *Session) entry(kind model.LogKind, text string) model.LogEntry {
	e := model.LogEntry{At: s.service.now(), Kind: kind, Actor: "Visitor " + s.Nick(), Text: text}
	if who := s.Identity(); who.Account != "" {
		e.Actor, e.ActorID = who.Account, who.AccountID
	}
	return e
}

// record logs what the visitor did, and reports whether the limits left room for it.
func (s *Session) record(kind model.LogKind, text string) bool {
	e := s.entry(kind, text)
	if !s.service.talk.Allow(s.visitor.Addr(), e.At) {
		s.service.journal.skip()
		return false
	}
	return s.service.journal.add(e)
}

func (s *Session) recordOrRefuse(kind model.LogKind, text string) bool {
	ok := s.record(kind, text)
	if !ok {
		s.visitor.Tell(slowDown)
	}
	return ok
}

// find returns the visitors that match, in order of arrival. Match runs under s.mu.
func (s *Service) find(match func(*Session) bool) []*Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.present), func(v *Session) bool { return !match(v) })
}

// presentAs returns the visitors who have proved to be that account.
func (s *Service) presentAs(accountID int64) []*Session {
	return s.find(func(v *Session) bool { return v.identity().AccountID == accountID })
}

func (s *Session) tellAll(lines ...string) {
	for _, line := range lines {
		s.visitor.Tell(line)
	}
}
