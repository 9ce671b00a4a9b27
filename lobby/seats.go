package lobby

import (
	"context"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
	"github.com/sauerworld/sauerworld/internal/ops"
)

// admit gives a new connection a seat, or turns it away.
func (s *Server) admit(ctx context.Context, peer *enet.Peer, now time.Time) {
	refuse := func(reason cube.Reason) {
		s.count.refused.Add(1)
		peer.Drop(uint32(reason))
	}
	addr := peer.Addr().Addr()
	switch {
	case s.closing:
		refuse(cube.ReasonNone)
		return
	case s.cfg.Room.KeepsOut(addr):
		refuse(cube.ReasonBanned)
		return
	case !s.joins.Allow(addr, now):
		refuse(cube.ReasonOverflow)
		return
	case !s.perAddress.Acquire(addr):
		refuse(cube.ReasonFull)
		return
	}
	cn, ok := s.freeSeat(now)
	if !ok {
		s.perAddress.Release(addr)
		refuse(cube.ReasonFull)
		return
	}
	v := newVisitor(ctx, s, peer, cn, now)
	s.seats[cn], s.byPeer[peer] = v, v
	v.send(servInfo(cn, s.cfg.Domain))
}

// freeSeat hands out client numbers in turn, so that one which an admin has
// just read off the scoreboard is the last to go to someone else.
func (s *Server) freeSeat(now time.Time) (cn int, ok bool) {
	for range maxVisitors {
		cn, s.nextSeat = s.nextSeat, (s.nextSeat+1)%maxVisitors
		if s.seats[cn] == nil {
			return cn, true
		}
	}
	idlest := slices.MinFunc(s.seats[:], func(a, b *visitor) int { return a.lastAct.Compare(b.lastAct) })
	if now.Sub(idlest.lastAct) < idleAfter {
		return 0, false
	}
	s.dismiss(idlest, cube.ReasonFull, "the lobby is full and you have been idle, so your seat went to a newcomer")
	return idlest.cn, true
}

// join lets in a visitor who has given its name.
func (s *Server) join(v *visitor, nick string, key offer, now time.Time) {
	hello := welcome(v.cn)
	for _, other := range s.seats {
		if other != nil && other.session != nil {
			appendSpectator(hello, other.cn, other.session.Nick())
		}
	}
	v.send(appendAdmins(hello, s.admins))

	v.session = s.cfg.Room.Enter(v, cleanNick(nick))
	s.count.visitors.Add(1)
	s.count.joins.Add(1)
	s.tellOthers(v, appendSpectator(new(cube.Writer), v.cn, v.session.Nick()))
	v.spawn(v.runCommands)
	v.greet(key, now)
}

func cleanNick(nick string) string {
	if nick = cube.FilterName(nick, cube.MaxNameLength); nick != "" {
		return nick
	}
	return "unnamed"
}

// dismiss frees a visitor's seat at once, and tells it why.
func (s *Server) dismiss(v *visitor, reason cube.Reason, why string) {
	v.Tell(why)
	v.peer.Disconnect(uint32(reason))
	s.part(v)
}

// part frees the seat of a visitor whose connection has ended, or is ending.
func (s *Server) part(v *visitor) {
	v.cancel()
	s.seats[v.cn] = nil
	delete(s.byPeer, v.peer)
	s.perAddress.Release(v.Addr())
	if v.session == nil {
		return
	}
	s.count.visitors.Add(-1)
	s.admins = slices.DeleteFunc(s.admins, func(cn int) bool { return cn == v.cn })
	s.tellOthers(v, message(cube.MsgClientDisconnect).Int(v.cn))
	v.session.Leave()
}

// tellOthers sends a packet to all who have joined except one visitor, who may be nil.
func (s *Server) tellOthers(except *visitor, packet *cube.Writer) {
	for _, v := range s.byPeer {
		if v != except && v.session != nil {
			v.send(packet)
		}
	}
}

// putOutIfDue dismisses a visitor who has been kicked or banned, and reports whether it did.
func (s *Server) putOutIfDue(v *visitor) bool {
	if v.session == nil {
		return false
	}
	why := v.session.MustLeave()
	if why != "" {
		s.dismiss(v, cube.ReasonKicked, why)
	}
	return why != ""
}

// makeRound drops those who never gave a name, and keeps up with who must leave and
// who is of the staff, which a shell on another machine can change at any time.
func (s *Server) makeRound(now time.Time) {
	var admins []int
	for cn, v := range s.seats {
		switch {
		case v == nil, s.putOutIfDue(v):
		case v.session == nil && now.Sub(v.lastAct) > helloWithin:
			s.dismiss(v, cube.ReasonTimeout, "your game did not introduce itself")
		case v.session != nil && v.session.Actor().Role&ops.Staff != 0:
			admins = append(admins, cn)
		}
	}
	if !slices.Equal(admins, s.admins) {
		s.admins = admins
		s.tellOthers(nil, appendAdmins(new(cube.Writer), admins))
	}
}

// beginClosing has each visitor leave once its commands have run. A
// registration must not commit without its recovery code being shown.
func (s *Server) beginClosing() {
	s.closing = true
	for _, v := range s.byPeer {
		close(v.commands)
		if v.session == nil {
			v.peer.Drop(uint32(cube.ReasonNone))
		}
	}
}
