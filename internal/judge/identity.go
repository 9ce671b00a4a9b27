package judge

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/master/record"
)

// identify groups the connections into people: by account, and for a guest by the connection that the game took them for.
func (ro *roster) identify() {
	accounts := ro.accounts()
	ro.people = make([]person, 0, len(ro.Players))
	byAccount := map[int64]int{}
	for i, account := range accounts {
		line, c := &ro.Players[i], &ro.conns[i]
		who, known := byAccount[account]
		if !known {
			who = ro.sameAs(line, account)
		}
		if who == none {
			who, ro.people = len(ro.people), append(ro.people, person{bot: line.Bot, team: none})
		}
		p := &ro.people[who]
		if account != 0 {
			p.account, byAccount[account] = account, who
		} else if line.Same.IsPlayer() && ro.conns[line.Same].person == who {
			c.loggedIn = ro.conns[line.Same].loggedIn
		}
		p.nick, p.score, c.person = cmp.Or(p.nick, line.Nick), plus(p.score, line.Score), who
	}
}

// accounts makes the connections, and returns each one's account. One that is known at the start, if
// only through another with its address and nickname, stays so: no later login changes who played.
func (ro *roster) accounts() []int64 {
	ro.conns = slices.Repeat([]connection{{team: none, loggedIn: never}}, len(ro.Players))
	accounts, early := make([]int64, len(ro.Players)), make([]bool, len(ro.Players))
	for i := range ro.Events {
		switch e := &ro.Events[i]; e.Kind {
		case record.Join:
			early[e.Player] = e.At < record.Start && !ro.Players[e.Player].Bot
		case record.Login:
			if c, account := &ro.conns[e.Player], ro.Players[e.Player].Account; account != 0 && c.loggedIn == never {
				accounts[e.Player], c.loggedIn = account, e.At
			}
		default:
		}
	}
	share := func(from, to record.Who) {
		if from.IsPlayer() && to.IsPlayer() && early[to] && ro.conns[from].loggedIn < record.Start && ro.conns[to].loggedIn >= record.Start {
			accounts[to], ro.conns[to].loggedIn = accounts[from], ro.conns[from].loggedIn
		}
	}
	for i := range slices.Backward(accounts) {
		share(record.Who(i), ro.Players[i].Same)
	}
	for i := range accounts {
		share(ro.Players[i].Same, record.Who(i))
	}
	return accounts
}

// sameAs returns the person whom the game took a connection for, unless their accounts differ.
func (ro *roster) sameAs(line *record.Player, account int64) int {
	if !line.Same.IsPlayer() || line.Bot {
		return none
	}
	who := ro.conns[line.Same].person
	if p := &ro.people[who]; p.bot || p.account != 0 && account != 0 {
		return none
	}
	return who
}

// plus adds scores, and stays within the limits of one.
func plus(a, b record.Score) record.Score {
	count := func(a, b int) int { return min(max(a+b, -record.MaxCount), record.MaxCount) }
	return record.Score{
		Frags: count(a.Frags, b.Frags), Deaths: count(a.Deaths, b.Deaths), Flags: count(a.Flags, b.Flags), Teamkills: count(a.Teamkills, b.Teamkills),
		Damage: min(a.Damage+b.Damage, record.MaxDamage), ShotDamage: min(a.ShotDamage+b.ShotDamage, record.MaxDamage),
	}
}
