package lobby

import (
	"context"
	"errors"
	"time"

	"github.com/sauerworld/sauerworld/auth"
	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/client"
)

// Why a challenge can fail. Any other error means that a master is away.
var (
	errUnknownKey  = errors.New("no such key")
	errWrongAnswer = errors.New("wrong answer")
	errNoAnswer    = errors.New("no answer")
)

// question names a challenge that a visitor has yet to answer.
type question struct {
	domain string
	id     int
}

// ask puts a challenge to the visitor's game and waits for its one answer.
func (v *visitor) ask(ctx context.Context, domain, challenge string) (string, error) {
	answer := make(chan string, 1)
	v.mu.Lock()
	v.lastID++
	q := question{domain, v.lastID}
	v.questions[q] = answer
	v.mu.Unlock()
	defer v.closeQuestion(q)

	v.send(message(cube.MsgAuthChal).Text(domain).Int(q.id).Text(challenge))
	select {
	case text := <-answer:
		return text, nil
	case <-time.After(challengeLife):
		return "", errNoAnswer
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (v *visitor) answered(q question, text string) {
	if answer := v.closeQuestion(q); answer != nil {
		answer <- text
	}
}

// closeQuestion ends q, and returns the channel that waits for its answer, or nil if q is not open.
func (v *visitor) closeQuestion(q question) chan<- string {
	v.mu.Lock()
	defer v.mu.Unlock()
	answer := v.questions[q]
	delete(v.questions, q)
	return answer
}

// challengeFor has the visitor show that it holds the private half of key.
func (v *visitor) challengeFor(ctx context.Context, domain string, key auth.PublicKey) error {
	challenge := auth.NewChallenge(key)
	answer, err := v.ask(ctx, domain, challenge.Text())
	if err == nil && !challenge.Verify(answer) {
		return errWrongAnswer
	}
	return err
}

// challengeAt stands between the visitor and a master, as any game server does.
func (v *visitor) challengeAt(ctx context.Context, master *client.Client, key offer) error {
	challenge, err := master.Challenge(ctx, key.name)
	if isNo(err) {
		return errUnknownKey
	} else if err != nil {
		return err
	}
	answer, err := v.ask(ctx, key.domain, challenge.Text)
	if err != nil {
		return err
	}
	if _, err = challenge.Confirm(ctx, answer); isNo(err) {
		return errWrongAnswer
	}
	return err
}

// isNo reports whether err blames the visitor's name or answer, and not the master.
func isNo(err error) bool {
	return errors.Is(err, client.ErrRefused) || errors.Is(err, client.ErrInvalid)
}

// Prove returns nil once the visitor has shown that the key which its game
// holds for our domain is stored under name, and is the private half of key.
func (v *visitor) Prove(ctx context.Context, name string, key auth.PublicKey) error {
	domain := v.lobby.cfg.Domain
	stored, err := v.requestKey(ctx)
	if err == nil && model.FoldName(stored) != model.FoldName(name) {
		// The account would never pass, since the game asks for it by the stored name.
		return model.Errorf(model.Invalid,
			"your game uses a key stored under the name %s: register that name, or make a key for %s and type /name %[2]q", stored, name)
	}
	if err == nil {
		err = v.challengeFor(ctx, domain, key)
	}
	switch {
	case errors.Is(err, errNoAnswer):
		return model.Errorf(model.Invalid, "your game did not prove that it holds that key")
	case errors.Is(err, errWrongAnswer):
		return model.Errorf(model.Forbidden, "that public key does not belong to the key in your game")
	}
	return err
}

// requestKey gets the game to offer its everyday key, without which it ignores
// a challenge, and returns the key's name.
func (v *visitor) requestKey(ctx context.Context) (name string, err error) {
	offered := make(chan string, 1)
	v.swapProof(offered)
	defer v.swapProof(nil)

	v.send(message(cube.MsgReqAuth).Text(v.lobby.cfg.Domain))
	hint, expired := time.After(hintAfter), time.After(challengeLife)
	for {
		select {
		case name := <-offered:
			return name, nil
		case <-hint: // the player has autoauth off, or no key
			v.Tell("to prove that you hold this key, type /sauth")
		case <-expired:
			return "", errNoAnswer
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (v *visitor) swapProof(next chan<- string) (previous chan<- string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	previous, v.proof = v.proof, next
	return previous
}
