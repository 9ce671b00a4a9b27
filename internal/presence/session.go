package presence

import (
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
	"github.com/sauerworld/sauerworld/internal/secret"
)

// maxNickLen is the game's 15 characters, and room for what secret.Redact puts in.
const maxNickLen = 24

const slowDown = "that is more than the public log takes at once: wait a minute, then try again"

// Session is one visit to the lobby. Its methods may be called from any goroutine, and return at once.
// Each records in the public log what it is told.
type Session struct {
	Visitor
	room *Room
	id   int64

	// The rest is guarded by room.mu.
	nick string
	// accountID and keyID are the account that the visitor passed as, and the key that it had then.
	accountID int64
	keyID     model.KeyID
	// domainHash identifies the admin key that the visitor passed.
	domainHash string
	// staffAccountID is the account of that admin key, by which its ban is noticed.
	staffAccountID int64
	gauth          string
	heldCode       string
	invitation     *invitation
	mutedUntil     time.Time
	// outFor says why the visitor must leave, once they must.
	outFor string
}

// Leave ends the visit, and with it any invitation.
func (s *Session) Leave() {
	s.room.mu.Lock()
	place := slices.Index(s.room.present, s)
	if place >= 0 {
		s.room.present = slices.Delete(s.room.present, place, place+1)
	}
	ended := s.invitation.end()
	s.room.mu.Unlock()

	if place >= 0 {
		s.record(model.EventLobbyLeft)
	}
	if ended != nil {
		ended.voidedBy(s)
	}
}

// Nick returns the visitor's nickname as it may be shown.
func (s *Session) Nick() string {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.nick
}

// Rename changes the nickname and returns it as it may be shown.
// If the visitor is over a limit, they are told so and the nickname stays.
func (s *Session) Rename(nick string) (shown string, ok bool) {
	shown = secret.Public(nick, maxNickLen)
	if shown != s.Nick() && !s.recordOrRefuse(model.EventNicknameTaken, shown) {
		return s.Nick(), false
	}
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	s.nick = shown
	return shown, true
}

// Chat returns what the visitor said as it may be passed on. What the log has no room for is not passed on.
func (s *Session) Chat(text string) (relay string, ok bool) {
	relay = secret.Public(text, ops.MaxTextLen)
	if relay == "" || !s.recordOrRefuse(model.EventSaid, relay) {
		return "", false
	}
	if strings.Count(relay, secret.Hidden) > strings.Count(text, secret.Hidden) {
		s.Tell("part of that looked like a key, code or address, and was hidden: others saw " + relay)
	}
	return relay, true
}

// KeyPassed records that the master confirmed the visitor's everyday key for that account.
// It reports false if the account has no key that could pass.
func (s *Session) KeyPassed(name string) (account.Entry, bool) {
	entry, _ := s.room.cfg.Directory.Lookup(name)
	if _, ok := entry.Key(); !ok {
		s.KeyFailed(name)
		return entry, false
	}
	s.Become(entry.ID, entry.KeyID())
	s.record(model.EventKeyPassed, s.Nick())
	return entry, true
}

// KeyFailed records that the visitor's everyday key did not pass. For a newcomer, who has no account yet, that is no failure.
func (s *Session) KeyFailed(name string) {
	if _, registered := s.room.cfg.Directory.Lookup(name); !registered {
		s.record(model.EventKeyUnregistered)
		return
	}
	s.record(model.EventKeyFailed, secret.Public(name, account.MaxNameLen))
}

// GauthPassed records that the game's official master confirmed the visitor under that name.
func (s *Session) GauthPassed(name string) {
	s.room.mu.Lock()
	s.gauth = name
	s.room.mu.Unlock()
	s.record(model.EventGauthPassed, secret.Public(name, account.MaxNameLen))
}

// GauthFailed records that the game's official master did not confirm the visitor.
func (s *Session) GauthFailed(name string) {
	s.record(model.EventGauthFailed, secret.Public(name, account.MaxNameLen))
}

// AdminPassed records that the visitor answered a challenge for the key of a.
func (s *Session) AdminPassed(a account.Admin) {
	s.room.mu.Lock()
	s.domainHash, s.staffAccountID = a.DomainHash, a.AccountID
	s.room.mu.Unlock()
	s.record(model.EventAdminKeyPassed)
}

// AdminFailed records that the visitor offered a key under a private domain, and did not pass.
func (s *Session) AdminFailed() { s.record(model.EventAdminKeyFailed) }

// Actor returns the visitor with what they have proved and that still holds:
// a ban, a demotion or a change of key takes effect on those who are present.
func (s *Session) Actor() ops.Actor {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.actor()
}

func (s *Session) actor() ops.Actor {
	a := ops.Identify(s.room.cfg.Directory, ops.Proof{AccountID: s.accountID, KeyID: s.keyID, DomainHash: s.domainHash})
	a.Nick, a.Gauth, a.Addr = s.nick, s.gauth, s.Addr()
	if _, erased := s.room.cfg.Directory.Erased(s.accountID); erased {
		a.Nick = model.Erased // or leaving the lobby would put the nickname back in the log
	}
	return a
}

// Become makes the visitor that account, whose key they have proved. Admin power stays only if it is the same account's.
func (s *Session) Become(accountID int64, keyID model.KeyID) {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	s.accountID, s.keyID = accountID, keyID
	if admin, _ := s.room.cfg.Directory.AdminByHash(s.domainHash); admin.AccountID != accountID {
		s.domainHash = ""
	}
}

// HoldCode keeps the claim code of a name that was prepared for this visitor, who then need not type it.
func (s *Session) HoldCode(code string) {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	s.heldCode = code
}

// HeldCode returns the last code given to [Session.HoldCode].
func (s *Session) HeldCode() string {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	return s.heldCode
}

// AllowCommand reports whether the visitor's address may add a command to the log, and tells them if not.
// The staff always may, unless they are muted. The caller then logs the outcome with [Session.Log], unless an operation has.
func (s *Session) AllowCommand() bool {
	if !s.maySpeak() {
		return false
	}
	ok := s.Actor().Role&ops.Staff != 0 || s.withinRate()
	if !ok {
		s.Tell(slowDown)
	}
	return ok
}

// Log queues an entry with the visitor as its actor, and reports whether the log had room for it.
// It is not counted against the visitor's address.
func (s *Session) Log(event model.LogEvent, params ...string) bool {
	return s.room.cfg.Log.Add(s.Actor().Sign(model.LogEntry{At: s.room.cfg.Now(), Event: event, Params: params}))
}

func (s *Session) withinRate() bool {
	ok := s.room.talk.Allow(s.Addr(), s.room.cfg.Now())
	if !ok {
		s.room.cfg.Log.Skip()
	}
	return ok
}

// record logs what the visitor did, and reports whether the limits left room for it.
// Of a muted visitor it logs no words.
func (s *Session) record(event model.LogEvent, params ...string) bool {
	if len(params) > 0 && s.muted() > 0 {
		return false
	}
	return s.withinRate() && s.Log(event, params...)
}

func (s *Session) recordOrRefuse(event model.LogEvent, text string) bool {
	if !s.maySpeak() {
		return false
	}
	ok := s.record(event, text)
	if !ok {
		s.Tell(slowDown)
	}
	return ok
}
