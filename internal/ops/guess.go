package ops

import (
	"time"

	"github.com/sauerworld/sauerworld/internal/limit"
	"github.com/sauerworld/sauerworld/internal/model"
)

// allWrongCodesRate holds all addresses together, trusted or not. At this rate, guessing a
// sign-in code takes 200,000 years, and it takes over a thousand addresses to keep others waiting.
var allWrongCodesRate = limit.Rate{Burst: 1000, Every: 100 * time.Millisecond}

// mayGuess returns model.Limited after too many wrong codes, from the actor's address or from all.
func (s *Service) mayGuess(actor Actor) error {
	if err := s.checkRate(s.wrongCodes, actor, "wrong codes"); err != nil {
		return err
	}
	if s.allWrongCodes.TokensAt(s.cfg.Now()) < 1 {
		return model.Errorf(model.Limited, "too many wrong codes are being tried on this site: try again in a moment")
	}
	return nil
}

// wrongGuess counts a wrong code, and returns its refusal.
func (s *Service) wrongGuess(actor Actor, name string) error {
	s.wrongCodes.Allow(actor.Addr, s.cfg.Now())
	s.allWrongCodes.AllowN(s.cfg.Now(), 1)
	return refuse(WrongCode, name, model.Forbidden, "that code is wrong, used or expired")
}
