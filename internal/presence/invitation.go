package presence

import (
	"fmt"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

// InvitationLife bounds how long an unanswered invitation keeps others from inviting the same player.
const InvitationLife = 5 * time.Minute

// Invitation is an offer of membership. It is between two visits, not two accounts or client
// numbers, so it cannot pass to whoever comes next. It lives only in memory.
type Invitation struct {
	Offer            ops.Membership
	Inviter, Invitee Party
}

// Party is one side of an invitation.
type Party struct {
	Session *Session
	// Actor is who the visitor was when the invitation was made.
	Actor     ops.Actor
	Confirmed bool
}

// Sides returns the party that s is, and the other.
func (inv *Invitation) Sides(s *Session) (own, other *Party) {
	if inv.Inviter.Session == s {
		return &inv.Inviter, &inv.Invitee
	}
	return &inv.Invitee, &inv.Inviter
}

// log records a step that s took, with the event for its side.
func (inv *Invitation) log(s *Session, asInviter, asInvitee model.LogEvent) {
	own, other := inv.Sides(s)
	e := model.LogEntry{At: s.room.cfg.Now(), Event: asInvitee, TargetID: other.Actor.AccountID, ClanID: inv.Offer.ClanID}
	if own == &inv.Inviter {
		e.Event = asInviter
	}
	s.room.cfg.Log.Add(own.Actor.Sign(e))
}

// invitation is an open [Invitation]. Room.mu guards it.
type invitation struct {
	Invitation
	expires time.Time
}

// end takes the invitation, which may be nil, from both visitors, and returns it.
func (inv *invitation) end() *invitation {
	if inv != nil {
		inv.Inviter.Session.invitation, inv.Invitee.Session.invitation = nil, nil
	}
	return inv
}

// voidedBy tells of an invitation that has ended because s left.
func (inv *invitation) voidedBy(s *Session) {
	if s.room.cfg.Now().After(inv.expires) {
		return
	}
	own, other := inv.Sides(s)
	inv.log(s, model.EventInviterLeft, model.EventInviteeLeft)
	other.Session.Tell(fmt.Sprintf("%s has left, so the invitation to clan %s is void", own.Actor.Name, inv.Offer.Tag))
}

// openInvitation returns the visitor's invitation, if it is in time and both are still who they were.
// The caller holds room.mu.
func (s *Session) openInvitation() *invitation {
	inv := s.invitation
	if inv != nil && (s.room.cfg.Now().After(inv.expires) || !inv.Inviter.unchanged() || !inv.Invitee.unchanged()) {
		inv.end()
	}
	return s.invitation
}

func (p Party) unchanged() bool { return p.Session.actor().AccountID == p.Actor.AccountID }

// Invite opens an invitation to the latest visitor who has proved the offer's account, and returns that visitor.
// The error is model.NotFound if there is none, and model.Conflict if either of the two has an invitation open.
func (s *Session) Invite(offer ops.Membership) (*Session, error) {
	here := s.room.PresentAs(offer.AccountID)
	if len(here) == 0 {
		return nil, model.Errorf(model.NotFound, "%s is not here, or has not passed the key test", offer.Name)
	}
	invitee := here[len(here)-1]
	made := Invitation{Offer: offer, Inviter: Party{Session: s, Actor: s.Actor()}, Invitee: Party{Session: invitee, Actor: invitee.Actor()}}
	if err := s.room.open(made); err != nil {
		return nil, err
	}
	made.log(s, model.EventInvited, model.EventInvited)
	return invitee, nil
}

// open gives an invitation to both visitors, if both are still here and have no other.
func (r *Room) open(made Invitation) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range []Party{made.Inviter, made.Invitee} {
		if !slices.Contains(r.present, p.Session) {
			return model.Errorf(model.NotFound, "%s has left", p.Actor.Name)
		}
		if p.Session.openInvitation() != nil {
			return model.Errorf(model.Conflict, "%s already has an open invitation", p.Actor.Name)
		}
	}
	inv := &invitation{Invitation: made, expires: r.cfg.Now().Add(InvitationLife)}
	made.Inviter.Session.invitation, made.Invitee.Session.invitation = inv, inv
	return nil
}

// Confirm marks the visitor's side of their invitation, which ends once both sides are marked.
// It returns the invitation, or false if there is none.
func (s *Session) Confirm() (Invitation, bool) {
	return s.answer(model.EventInviterConfirmed, model.EventInviteeConfirmed, func(inv *invitation) {
		own, other := inv.Sides(s)
		if own.Confirmed = true; other.Confirmed {
			inv.end()
		}
	})
}

// Decline ends the visitor's invitation and returns it, or false if there is none.
func (s *Session) Decline() (Invitation, bool) {
	return s.answer(model.EventInviterDeclined, model.EventInviteeDeclined, func(inv *invitation) { inv.end() })
}

func (s *Session) answer(asInviter, asInvitee model.LogEvent, change func(*invitation)) (Invitation, bool) {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	inv := s.openInvitation()
	if inv == nil {
		return Invitation{}, false
	}
	change(inv)
	inv.log(s, asInviter, asInvitee)
	return inv.Invitation, true
}
