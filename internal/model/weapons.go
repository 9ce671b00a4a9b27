package model

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/master/record"
)

// WeaponTotals is what was done with one weapon. Only a record tells.
type WeaponTotals struct {
	// Weapon is [record.NoWeapon] for all that the record puts down to none of the game's.
	Weapon record.Weapon
	// Kills are of opponents. Unlike frags, they lose nothing to suicides and teamkills.
	Kills              int64
	Shots              int64
	Damage, ShotDamage int64
}

// Name returns the weapon's name, or "other".
func (w WeaponTotals) Name() string {
	return [...]string{"other", "chainsaw", "shotgun", "chaingun", "rocket launcher", "rifle", "grenade launcher", "pistol"}[w.Weapon-record.NoWeapon]
}

// Accuracy is as [Totals.Accuracy].
func (w WeaponTotals) Accuracy() (ratio float64, known bool) { return share(w.Damage, w.ShotDamage) }

func (w *WeaponTotals) add(other WeaponTotals) {
	w.Kills += other.Kills
	w.Shots += other.Shots
	w.Damage += other.Damage
	w.ShotDamage += other.ShotDamage
}

// Weapons has an entry for each weapon that was used, in the game's order.
type Weapons []WeaponTotals

// Add adds each of more to its weapon's entry.
func (list *Weapons) Add(more ...WeaponTotals) {
	for _, w := range more {
		at := 0
		for at < len(*list) && (*list)[at].Weapon < w.Weapon {
			at++
		}
		if at < len(*list) && (*list)[at].Weapon == w.Weapon {
			(*list)[at].add(w)
		} else {
			*list = slices.Insert(*list, at, w)
		}
	}
}

// Sum returns the totals over all weapons.
func (list *Weapons) Sum() WeaponTotals {
	sum := WeaponTotals{Weapon: record.NoWeapon}
	for _, w := range *list {
		sum.add(w)
	}
	return sum
}

// ByDamage returns the entries with the most damage first.
func (list *Weapons) ByDamage() []WeaponTotals {
	return slices.SortedStableFunc(slices.Values(*list), func(a, b WeaponTotals) int { return cmp.Compare(b.Damage, a.Damage) })
}
