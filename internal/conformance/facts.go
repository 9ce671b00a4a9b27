package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/master/record"
)

// Facts are events that a match's record must have. Each is written as on the
// wire, without its time, and with names in place of the connections' numbers.
type Facts []string

// nameOf returns the role of an account, or else a nickname.
func nameOf(account, nick string) string {
	if role, _, ok := strings.Cut(account, "_"); ok {
		return role
	}
	return strings.TrimPrefix(nick, "~")
}

const byTheDoer = "BY is the player whose message or command did it, also if the mod carries that out later."

// cures say what to mend, by the kind of event that is wrong.
var cures = map[string]string{
	"join":       "Begin each record with a join for everyone who is there.",
	"lock":       "Begin each record with the lock, by server, and write each change. " + byTheDoer,
	"privilege":  "Begin each record with the privileges that are held, and write each change with its giver.",
	"play":       "A player who is put back in play is so by server.",
	"spectate":   byTheDoer,
	"team":       byTheDoer,
	"pause":      byTheDoer,
	"speed":      byTheDoer,
	"leave":      "BY is the leaver for a quit, the kicker for a kick, server for a bad packet, and timeout for a silent connection.",
	"spawn":      "Write a spawn when the server accepts N_SPAWN.",
	"death":      "Write a death for each frag and each suicide, with the weapon and the points.",
	"takeflag":   "Write what the server announces of flags.",
	"dropflag":   "Write what the server announces of flags.",
	"returnflag": "Write what the server announces of flags.",
	"scoreflag":  "Write what the server announces of flags, before the end that the last one brings.",
	"score":      "Write a team's total whenever it changes.",
	"vote":       "Before the act of a vote, write a vote for each player who was in favour.",
	"end":        "Write who ended the match, and how, before the game resets anything.",
	"rematch":    "Hold back a record that a map change ends before half time, and add who frags whom in the next match.",
}

// Check returns each fact that the record lacks, with what to mend.
func (f Facts) Check(rec *record.Record) error {
	var wrong []error
	spare := eventsOf(rec)
	var missing []string
	for _, fact := range f {
		if at := slices.Index(spare, fact); at >= 0 {
			spare = slices.Delete(spare, at, at+1)
		} else {
			missing = append(missing, fact)
		}
	}
	explained := map[string]bool{}
	for _, fact := range missing {
		if kind, _, _ := strings.Cut(fact, " "); !explained[kind] {
			explained[kind] = true
			wrong = append(wrong, fmt.Errorf("the record lacks %q%s\n%s", fact, instead(fact, spare), cures[kind]))
		}
	}
	return errors.Join(append(wrong, checkWeapons(rec))...)
}

// instead names the event that the server seems to have written for a fact.
func instead(fact string, spare []string) string {
	words := strings.Fields(fact)
	prefix := words[0] + " "
	if !slices.Contains([]string{"lock", "pause", "speed", "end"}, words[0]) {
		prefix += words[1] + " " // the player that it happened to
	}
	for _, event := range slices.Backward(spare) {
		if strings.HasPrefix(event, prefix) {
			return fmt.Sprintf(", and has %q", event)
		}
	}
	return ""
}

// checkWeapons relies on all cases being instagib, where a frag takes one shot of 100 damage.
func checkWeapons(rec *record.Record) error {
	const rifleDamage = 100
	frags := make([]int32, len(rec.Players))
	for _, e := range rec.Events {
		if e.Kind == record.Death && e.Value > 0 {
			frags[e.By]++
		}
	}
	for i, p := range rec.Players {
		rifle := p.Weapons[record.Rifle]
		if rifle.Shots < frags[i] || rifle.Damage != frags[i]*rifleDamage || rifle.ShotDamage != rifle.Shots*rifleDamage ||
			p.Damage != int(rifle.Damage) || p.ShotDamage != int(rifle.ShotDamage) {
			return fmt.Errorf("%s made %d frags by rifle, and has %d shots, %d damage and %d shot damage for it, of %d and %d in all\n%s",
				nameOf(p.Name, p.Nick), frags[i], rifle.Shots, rifle.Damage, rifle.ShotDamage, p.Damage, p.ShotDamage,
				"Count each shot, and each hit on an opponent, in both the weapon line and the player line.")
		}
	}
	return nil
}

// eventsOf writes a record's events as [Facts] are.
func eventsOf(rec *record.Record) []string {
	others := map[record.Who]string{record.Server: "server", record.Operator: "operator", record.Voters: "vote", record.Timeout: "timeout"}
	name := func(who record.Who) string {
		if !who.IsPlayer() {
			return others[who]
		}
		return nameOf(rec.Players[who].Name, rec.Players[who].Nick)
	}
	lines := make([]string, len(rec.Events))
	for i, e := range rec.Events {
		words, fields := []string{e.Kind.String()}, e.Kind.Fields()
		if fields&record.HasPlayer != 0 {
			words = append(words, name(e.Player))
		}
		if fields&record.HasBy != 0 {
			words = append(words, name(e.By))
		}
		if fields&record.HasTeam != 0 {
			words = append(words, rec.Teams[e.Team])
		}
		if fields&record.HasWeapon != 0 {
			words = append(words, strconv.Itoa(int(e.Weapon)))
		}
		if e.Kind == record.End {
			words = append(words, record.Ending(e.Value).String())
		} else if fields&record.HasValue != 0 {
			words = append(words, strconv.Itoa(int(e.Value)))
		}
		lines[i] = strings.Join(words, " ")
	}
	return lines
}
