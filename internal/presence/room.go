// Package presence keeps track of who is in the lobby, what each has proved, and the clan invitations
// between them. It puts what they say and do in the public log, within limits. It knows nothing of the game's protocol.
package presence

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/account"
	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/publiclog"
	"github.com/sauerworld/sauerworld/internal/secret"
	"github.com/sauerworld/sauerworld/internal/store"
)

// talkRate covers all that one address outside Config.Trust adds to the log: joins, chat, commands and keys tried.
var talkRate = limit.Rate{Burst: 600, Every: 30 * time.Second}

// Visitor is the connection of someone in the lobby.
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

// Config is what a [Room] needs.
type Config struct {
	Directory *account.Directory
	Store     *store.Store
	Log       *publiclog.Writer
	Trust     limit.Trust
	Now       func() time.Time
}

// Room is the visitors of one lobby. It is safe for concurrent use. The zero Room stays empty.
type Room struct {
	cfg  Config
	talk *limit.AddrLimiter

	synced synced

	// mu guards those below, and the changing fields of every Session and invitation.
	mu      sync.Mutex
	present []*Session // in order of arrival
	sanctions
}

// NewRoom returns a room with nobody present.
func NewRoom(cfg Config) *Room {
	return &Room{cfg: cfg, talk: limit.NewAddrLimiter(talkRate, cfg.Trust), sanctions: newSanctions()}
}

// Enter starts a visit, which must be ended by [Session.Leave].
func (r *Room) Enter(v Visitor, nick string) *Session {
	s := &Session{Visitor: v, room: r, id: newVisitID(), nick: secret.Public(nick, maxNickLen)}
	r.mu.Lock()
	if s.muteLeft() > 0 {
		s.nick = mutedNick
	}
	r.present = append(r.present, s)
	r.mu.Unlock()
	s.record(model.EventLobbyJoined)
	return s
}

// newVisitID returns ten digits, which are no client number and, by all odds, no other lobby's visit.
func newVisitID() int64 { return 1e9 + rand.Int64N(9e9) }

// Numbered returns the visitor with that client number, or model.NotFound.
func (r *Room) Numbered(number string) (*Session, error) {
	found := r.find(func(s *Session) bool { return strconv.Itoa(s.ClientNum()) == number })
	if len(found) == 0 {
		return nil, model.Errorf(model.NotFound, "no visitor here has the client number %s", number)
	}
	return found[0], nil
}

// Nicknamed returns the visitors with that nickname, ignoring case, in order of arrival.
func (r *Room) Nicknamed(nick string) []*Session {
	return r.find(func(s *Session) bool { return model.FoldName(s.nick) == model.FoldName(nick) })
}

// PresentAs returns the visitors who have proved to be that account, in order of arrival.
func (r *Room) PresentAs(accountID int64) []*Session {
	return r.find(func(s *Session) bool { return s.actor().AccountID == accountID })
}

// find runs match under r.mu.
func (r *Room) find(match func(*Session) bool) []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.present), func(s *Session) bool { return !match(s) })
}
