package demo

import (
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// guns has what the game counts for a shot, what a hit does on average, and a fair player's accuracy.
var guns = [record.Weapons]struct {
	shot, hit int32
	accuracy  float64
}{
	record.Chainsaw:        {50, 50, 0.25},
	record.Shotgun:         {200, 70, 0.3},
	record.Chaingun:        {30, 30, 0.32},
	record.RocketLauncher:  {120, 65, 0.28},
	record.Rifle:           {100, 100, 0.37},
	record.GrenadeLauncher: {90, 45, 0.18},
	record.Pistol:          {35, 35, 0.34},
}

// gunsOf returns a mode's weapons, the most used first. It is nil in instagib.
func gunsOf(mode model.Mode) []record.Weapon {
	all := []record.Weapon{record.Chaingun, record.Rifle, record.RocketLauncher, record.Shotgun, record.GrenadeLauncher, record.Pistol}
	switch name := mode.String(); {
	case strings.HasPrefix(name, "insta"):
		return nil
	case strings.HasPrefix(name, "effic"):
		return all[:len(all)-1]
	}
	return all
}

// gunOf picks a weapon. Each player has a favourite among the first four.
func (b *bout) gunOf(f *fighter) record.Weapon {
	switch {
	case b.chance(0.02):
		return record.Chainsaw
	case b.guns == nil:
		return record.Rifle
	case b.chance(0.25):
		return b.guns[max(f.who, 0)%4]
	}
	return pick(b.League, b.guns...)
}

// exchangeFire counts the hits of a fight, and returns the weapon that ended it.
func (b *bout) exchangeFire(winner, loser *fighter) record.Weapon {
	last := b.gunOf(winner)
	if b.guns == nil {
		winner.hits[last]++
		return last
	}
	wound := func(f *fighter, gun record.Weapon, damage int32) { f.hits[gun] += damage / guns[gun].hit }
	wound(winner, last, 100+b.random.Int32N(40))
	wound(winner, b.gunOf(winner), b.random.Int32N(130))
	wound(loser, b.gunOf(loser), b.random.Int32N(150))
	return last
}

// fillIn writes a connection's scores in its line of a record, with the shots that its hits will have taken.
func (f *fighter) fillIn(line *record.Player) {
	line.Score = f.Score
	for i, gun := range guns {
		damage, accuracy := f.hits[i]*gun.hit, gun.accuracy*min(max(1+0.14*f.form, 0.3), 1.9)
		if damage == 0 {
			continue
		}
		shots := max(f.hits[i], int32(float64(damage)/accuracy)/gun.shot)
		line.Weapons[i] = record.WeaponScore{Shots: shots, Damage: damage, ShotDamage: shots * gun.shot}
		line.Damage, line.ShotDamage = line.Damage+int(damage), line.ShotDamage+int(shots*gun.shot)
	}
}
