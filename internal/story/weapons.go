package story

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// Weapons splits the figures of a match's players by weapon. playerOf is as in a [Cast].
//
// Damage and shot damage add up to the scoreboard's: what a connection's weapon lines leave
// unexplained is put down to no weapon, and so is all of it if they claim too much.
func Weapons(rec *record.Record, playerOf []int, players int) []model.Weapons {
	// kills is by connection, and then by weapon with no weapon first.
	kills := make([][1 + record.Weapons]int64, len(rec.Players))
	for i := range rec.Events {
		if e := &rec.Events[i]; e.Kind == record.Death && isKill(e, playerOf[e.By], playerOf[e.Player]) {
			weapon := e.Weapon
			if weapon >= record.Weapons {
				weapon = record.NoWeapon // a mod's own
			}
			kills[e.By][weapon-record.NoWeapon]++
		}
	}
	all := make([]model.Weapons, players)
	for conn, player := range playerOf {
		if player == None {
			continue
		}
		for i, w := range split(&rec.Players[conn]) {
			if w.Kills = kills[conn][i]; w != (model.WeaponTotals{}) {
				w.Weapon = record.NoWeapon + record.Weapon(i)
				all[player].Add(w)
			}
		}
	}
	return all
}

// split returns a connection's shots and damage by weapon, with no weapon first.
func split(p *record.Player) (weapons [1 + record.Weapons]model.WeaponTotals) {
	whole := model.WeaponTotals{Damage: int64(p.Damage), ShotDamage: int64(p.ShotDamage)}
	rest := whole
	for i, w := range p.Weapons {
		weapons[1+i] = model.WeaponTotals{Shots: int64(w.Shots), Damage: int64(w.Damage), ShotDamage: int64(w.ShotDamage)}
		rest.Damage, rest.ShotDamage = rest.Damage-int64(w.Damage), rest.ShotDamage-int64(w.ShotDamage)
	}
	if rest.Damage < 0 || rest.ShotDamage < 0 {
		return [1 + record.Weapons]model.WeaponTotals{whole}
	}
	weapons[0] = rest
	return weapons
}
