package client

import (
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/master/wire"
)

// proveKey answers the master's challenge to the server's key, if there is one.
// Nothing else is sent before it is done, since only a login after it earns a ticket.
func (l *link) proveKey() error {
	if l.cfg.Key == nil {
		return nil
	}
	challenge, err := l.askKey(wire.AppendReqKey(nil, l.cfg.Key.Public().Reveal()), wire.ChalKey)
	if err != nil {
		return err
	}
	answer, err := l.cfg.Key.Answer(wire.FirstWord(challenge))
	if err != nil {
		return fmt.Errorf("answer for the server's key: %w", err)
	}
	_, err = l.askKey(wire.AppendConfKey(nil, answer), wire.SuccKey)
	return err
}

// askKey sends a line about the key, and returns the text of the reply if that is yes.
func (l *link) askKey(line []byte, yes wire.Verb) (string, error) {
	if err := l.send(line); err != nil {
		return "", err
	}
	select {
	case reply := <-l.keyReplies:
		if reply.verb != yes {
			return "", fmt.Errorf("%w: %s", ErrKeyRefused, reply.text)
		}
		return reply.text, nil
	case <-time.After(replyTimeout):
		return "", fmt.Errorf("the server's key: %w", errSilent)
	case <-l.lost:
		return "", l.cause
	}
}

// takeKeyReply drops replies that nobody asked for.
func (l *link) takeKeyReply(reply authReply) {
	select {
	case l.keyReplies <- reply:
	default:
	}
}
