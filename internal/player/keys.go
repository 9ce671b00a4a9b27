package player

import (
	"errors"

	"github.com/sauerworld/sauerworld/internal/cube"
)

var errStrayChallenge = errors.New("the server sent a challenge for a key that was not offered")

// SetKey is the game's /authkey.
func (p *Player) SetKey(domain string, key Key) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cfg.Keys[domain] = key
}

// Offer is the game's /dauth.
func (p *Player) Offer(domain string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offer(domain)
}

func (p *Player) offer(domain string) {
	if key, ok := p.cfg.Keys[domain]; ok {
		p.reply(message(cube.MsgAuthTry).Text(domain).Text(key.Name))
	}
}

func (p *Player) greeted(greeting cube.Greeting) {
	p.view.ClientNum = greeting.ClientNum
	p.view.Self().Nick = p.cfg.Nick
	switch key, ok := p.cfg.Keys[greeting.Domain]; {
	case p.cfg.Mute:
		p.console.printf("connected")
	case ok && !p.cfg.NoAutoAuth:
		p.reply(new(cube.Writer).Connect(p.cfg.Nick, p.view.Self().model, greeting.Domain, key.Name))
	default:
		p.reply(new(cube.Writer).Connect(p.cfg.Nick, p.view.Self().model, "", ""))
	}
}

func (p *Player) challenged(domain string, id int, challenge string) {
	key, ok := p.cfg.Keys[domain]
	if !ok {
		p.blame(errStrayChallenge)
		return
	}
	answer, err := key.Private.Answer(challenge)
	p.blame(err)
	p.reply(message(cube.MsgAuthAns).Text(domain).Int(id).Text(answer))
}
