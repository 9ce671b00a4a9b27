package lobby

import (
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/enet"
)

func (s *Server) handle(ctx context.Context, event enet.Event, now time.Time) {
	defer s.contain(event.Peer)
	switch v := s.byPeer[event.Peer]; {
	case event.Kind == enet.Connected:
		s.admit(ctx, event.Peer, now)
	case v == nil: // turned away or dismissed, with events still on their way
	case event.Kind == enet.Disconnected:
		s.part(v)
	default:
		s.receive(v, event.Channel, event.Data, now)
	}
}

const floodText = "your game sent too much at once"

func (s *Server) receive(v *visitor, channel uint8, packet []byte, now time.Time) {
	expel := func(reason cube.Reason, why string) {
		s.count.dropped.Add(1)
		s.dismiss(v, reason, why)
	}
	if !v.trusted && !v.traffic.AllowN(now, 1+len(packet)/trafficUnit) {
		expel(cube.ReasonOverflow, floodText)
		return
	}
	if channel != cube.MessageChannel {
		return
	}
	requests, err := parse(packet)
	switch {
	case errors.Is(err, cube.ErrShort):
		expel(cube.ReasonEndOfPacket, "your game sent a message that was cut short")
		return
	case err != nil:
		expel(cube.ReasonBadMessage, "your game sent a message that is not part of Sauerbraten")
		return
	}

	pinged := false
	for _, req := range requests {
		switch {
		case req.kind != cube.MsgPing && s.putOutIfDue(v):
			return
		case req.kind == cube.MsgPing && !pinged: // the game puts at most one in a packet
			pinged = true
			v.peer.SendUnreliable(cube.MessageChannel, message(cube.MsgPong).Int(req.number).Bytes())
		case !v.trusted && !v.acts.AllowN(now, 1):
			expel(cube.ReasonOverflow, floodText)
			return
		default:
			s.act(v, req, now)
		}
	}
}

func (s *Server) act(v *visitor, req request, now time.Time) {
	if v.session == nil {
		if req.kind == cube.MsgConnect && !s.closing {
			s.join(v, req.text, req.key, now)
		}
		return
	}
	v.lastAct = now
	switch req.kind {
	case cube.MsgText, cube.MsgSayTeam:
		if text, ok := v.session.Chat(cube.FilterText(req.text, maxChat)); ok {
			s.tellOthers(v, saidBy(v.cn, cube.MsgText, text))
		}
	case cube.MsgSwitchName:
		if nick, ok := v.session.Rename(cleanNick(req.text)); ok {
			s.tellOthers(v, saidBy(v.cn, cube.MsgSwitchName, nick))
		}
	case cube.MsgServCmd:
		s.queueCommand(v, req.text)
	case cube.MsgKick:
		s.queueCommand(v, fmt.Sprintf("kick %d %s", req.number, req.text))
	case cube.MsgAuthTry:
		v.offered(req.key, now)
	case cube.MsgAuthAns:
		v.answered(question{req.key.domain, req.number}, req.text)
	default:
	}
}

func (s *Server) queueCommand(v *visitor, line string) {
	switch {
	case s.closing:
		v.Tell("the lobby is shutting down, so that command was not run")
	case utf8.RuneCountInString(line) > maxCommand:
		v.Tell("that command is too long; for the right form, type /servcmd help")
	case len(v.commands) == cap(v.commands):
		v.Tell("your earlier commands are still running, so that one was not run: type it again in a moment")
	default:
		v.commands <- cube.FilterText(line, maxCommand)
	}
}
