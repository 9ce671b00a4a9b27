package player

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/internal/cube"
)

// Gun is a weapon, numbered as in the game.
type Gun int

// The weapons that a player can hold.
const (
	Fist Gun = iota
	Shotgun
	Chaingun
	Rocket
	Rifle
	Grenade
	Pistol

	gunCount
)

var guns = [gunCount]struct {
	reload   time.Duration
	rays     int
	explodes bool
}{
	Fist:     {250 * time.Millisecond, 1, false},
	Shotgun:  {1400 * time.Millisecond, 20, false},
	Chaingun: {100 * time.Millisecond, 1, false},
	Rocket:   {800 * time.Millisecond, 1, true},
	Rifle:    {1500 * time.Millisecond, 1, false},
	Grenade:  {600 * time.Millisecond, 1, true},
	Pistol:   {500 * time.Millisecond, 1, false},
}

const (
	// reloadSlack allows for two shots that reach the server closer together
	// than they left.
	reloadSlack = 50 * time.Millisecond
	// hitTimeout is when a shot is taken to have been ignored, and is fired again.
	hitTimeout = 2 * time.Second

	positionChannel = 0
)

// ErrNoAmmo reports a gun that the mode does not hand out, or that is empty.
var ErrNoAmmo = errors.New("no ammunition")

// StayDead keeps the player from spawning after its next death, or lets it again.
func (p *Player) StayDead(stay bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stayDead = stay
}

func (p *Player) trySpawn() {
	v := &p.view
	if self := v.Self(); p.hasMap() && !v.Over && !v.Gone && !self.Alive && !self.Spectator && !p.stayDead {
		p.reply(message(cube.MsgTrySpawn))
	}
}

func alive(v *View) bool { return v.Self().Alive }

// Suicide costs a frag and adds a death.
func (p *Player) Suicide(ctx context.Context) error {
	if err := p.Until(ctx, "spawn", alive); err != nil {
		return err
	}
	deaths := p.Self().Deaths
	return p.act(ctx, message(cube.MsgSuicide), "commit suicide", func(v *View) bool { return v.Self().Deaths > deaths })
}

// Frag hits the client numbered victim with every shot until it dies. It waits
// for both to be alive.
func (p *Player) Frag(ctx context.Context, victim int, gun Gun) error {
	var first Client
	p.Look(func(v *View) { first = v.line(victim) })
	for now := first; now.Deaths == first.Deaths; p.Look(func(v *View) { now = v.line(victim) }) {
		if err := p.Hit(ctx, victim, gun); err != nil {
			return err
		}
		// A death follows its damage in a packet of its own.
		if err := p.Sync(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Hit lands one shot, at full damage, on the client numbered victim.
func (p *Player) Hit(ctx context.Context, victim int, gun Gun) error {
	return insist(ctx, guns[gun].reload+hitTimeout, func(moment context.Context) error {
		var target Client
		err := p.aim(moment, func(v *View) bool {
			target = v.line(victim)
			return target.Alive
		})
		if err != nil {
			return err
		}
		if err := p.fire(gun, &target); err != nil {
			return err
		}
		// The shot has its full time, however long the aiming took.
		flight, cancel := context.WithTimeout(ctx, hitTimeout)
		defer cancel()
		return p.Until(flight, "hit "+target.Nick, func(v *View) bool { return v.line(victim).hits > target.hits })
	})
}

// Miss fires one shot that hits nobody.
func (p *Player) Miss(ctx context.Context, gun Gun) error {
	if err := p.aim(ctx, alive); err != nil {
		return err
	}
	return p.fire(gun, nil)
}

// aim waits until the gun is loaded, the player is alive, and the target is there.
func (p *Player) aim(ctx context.Context, there func(*View) bool) error {
	p.mu.Lock()
	reloaded := p.reloaded
	p.mu.Unlock()
	select {
	case <-time.After(time.Until(reloaded)):
	case <-ctx.Done():
	}
	return p.Until(ctx, "take aim", func(v *View) bool { return ctx.Err() == nil && alive(v) && there(v) })
}

func (p *Player) fire(gun Gun, target *Client) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if gun != Fist && p.view.ammo[gun] <= 0 {
		return fmt.Errorf("%s could not fire gun %d: %w", p.cfg.Nick, gun, ErrNoAmmo)
	}
	p.view.ammo[gun]--
	p.reloaded = time.Now().Add(guns[gun].reload*100/time.Duration(max(p.view.Speed, 1)) + reloadSlack)

	// The shot goes from the map's corner to the same place, at point-blank range.
	id := int(time.Since(p.born).Milliseconds())
	w := message(cube.MsgShoot).Int(id, int(gun), 0, 0, 0, 0, 0, 0)
	if guns[gun].explodes {
		w.Int(0).Message(cube.MsgExplode).Int(id, int(gun), id)
	}
	if target == nil {
		p.reply(w.Int(0))
		return nil
	}
	const hits, distance = 1, 0
	p.reply(w.Int(hits, target.Num, target.life, distance, guns[gun].rays, 0, 0, 0))
	return nil
}

// Stand reports a position in the map's units. The game does so 30 times a second.
func (p *Player) Stand(x, y, z uint8) {
	const units = 16
	w := message(cube.MsgPos).Uint(p.Self().Num).Raw([]byte{0, 0}) // floating, with no optional fields
	for _, n := range []int{int(x) * units, int(y) * units, int(z) * units} {
		w.Raw([]byte{byte(n), byte(n >> 8)})
	}
	var facingAndSpeed [6]byte
	p.link().SendUnreliable(positionChannel, w.Raw(facingAndSpeed[:]).Bytes())
}
