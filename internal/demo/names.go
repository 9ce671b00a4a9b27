package demo

import (
	"strconv"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// awkwardNames are valid names that a careless page or link would break on.
var awkwardNames = []string{`A!M`, `Tay|Z`, `Bear's`, `<b>x</b>`, `q?a#z/`, `a_b`, `the_longest_name_that_is_allowed`}

var (
	nameStarts = strings.Fields("ra ko mi zu ve no sha tri ax qui bo fen dra lu pi gro jin el sto wy ka or hex ny")
	nameEnds   = strings.Fields("x ven ko na rix to mo ra zz per lo sh ck nix da ger bit ro fy")
	clanWords  = [2][]string{
		strings.Fields("Red Quad Night Iron Lost Rocket Silent Pickled Flying Frozen Wild Octree Tiny Last Noble Rusty"),
		strings.Fields("Owls Ogres Cabbages Rifles Wolves Jumpers Knights Cubes Foxes Goblins Herons Saws Moths Kings"),
	}
	gameMaps = strings.Fields(`ot turbine memento academy reissen forge kffa metl4 dust2 hallo akroseum complex douze
		duel7 tartech hog2 face-capture haste shipwreck core_refuge nitro europium urban_c tejen mbt2 flagstone redemption
		sdm1 frostbyte duel8 aard3c corruption nmp8 venice wake5 bt_falls damnation reflection suburb xenon`)
	serverNames = []string{
		"\f3Duel \f7Arena", "\f1insta\f7ctf \f4EU", "\f0Cabbage \f2Patch", "Clan Wars", "\f6Quad \f7& \f6Chainsaw", "Night Shift",
		"\f5effic \f7only", "Old School \f4<ffa>",
	}
	chatLines = []string{"gg", "anyone up for a duel?", "thanks, the key works", "how do I join a clan?", "4v4 tonight, need two more", "hi all"}
)

func (l *League) playerName() string {
	name := nameStarts[l.random.IntN(len(nameStarts))]
	if l.chance(0.5) {
		name += nameStarts[l.random.IntN(len(nameStarts))]
	}
	name += nameEnds[l.random.IntN(len(nameEnds))]
	if l.chance(0.35) {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func (l *League) clanName() (tag, title string) {
	first, second := clanWords[0][l.random.IntN(len(clanWords[0]))], clanWords[1][l.random.IntN(len(clanWords[1]))]
	tag = first[:1] + second[:1]
	return pick(l, tag, "["+tag+"]", "|"+tag+"|", "!"+strings.ToLower(tag)), first + " " + second
}

// taken is the skeletons of the names in use.
type taken map[string]bool

// claim returns text as a name, with a number after it if it looks like one in use.
func (t taken) claim(l *League, text string, parse func(string) (model.Name, error)) (model.Name, error) {
	for attempt, bound := text, 10; ; attempt, bound = text+strconv.Itoa(l.random.IntN(bound)), min(bound*4, 9999) {
		name, err := parse(attempt)
		if err != nil || !t[name.Skeleton] && !t[name.Key] {
			t[name.Skeleton], t[name.Key] = true, true
			return name, err
		}
	}
}
