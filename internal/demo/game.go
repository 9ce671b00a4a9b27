package demo

import (
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/stats"
)

// Stand-ins for an index of players.
const (
	guest = -1 - iota
	bot
)

const maxClients = 24

var (
	teamNames  = [2]string{"good", "evil"}
	guestNicks = []string{"unnamed", "noob", "Zoë", "Игрок"}
)

// table is a game being made up: who plays, and a stats line and scoreboard that it could end with.
type table struct {
	model.Report
	locked bool
	// seated has the players who are taken, and seats those who begin the game.
	seated []int
	seats  []seat
}

// seat is someone's part in one game.
type seat struct {
	// who is an index of players, or a stand-in.
	who  int
	nick string
	// side is an index of teamNames, or outside team modes a number of their own.
	side int
	form float64
}

// game makes up a finished game. It has a record if it may, and if its server sends them.
func (l *League) game(mayRecord bool) stats.Past {
	t := l.table()
	switch {
	case t.ServerID == l.servers[silentServer].ID:
		t.Rows = nil
	case mayRecord && t.ServerID != l.servers[statsLineServer].ID:
		return stats.Past{Report: model.Report{ServerID: t.ServerID}, Record: l.record(t)}
	case l.chance(0.015):
		t.Board = nil
	}
	return stats.Past{Report: t.Report}
}

func (l *League) table() *table {
	server := l.server()
	t := &table{Report: model.Report{ServerID: server.ID, Vouched: true, Map: pick(l, l.maps...)}}
	t.Board = &model.Scoreboard{Description: server.Live.Description, Map: t.Map, MaxClients: maxClients, MasterMode: model.MasterLocked}
	switch kind := l.random.Float64(); {
	case kind < 0.33:
		l.duel(t)
	case kind < 0.40:
		l.brawl(t)
	case kind < 0.48:
		l.clanWar(t)
	default:
		l.teamGame(t)
	}
	t.Board.Mode, t.locked = t.Mode, t.Board.MasterMode.Closed()
	return t
}

// seat adds one of the first pool players to the table, often one near the first, since friends meet again.
func (l *League) seat(t *table, pool int) int {
	for {
		i := l.favourite(pool)
		if len(t.seated) == 0 && l.chance(0.055) {
			i = 0 // however large the league, someone plays a twentieth of its games
		} else if len(t.seated) > 0 && l.chance(0.5) {
			i = (t.seated[0] + pool - 12 + l.random.IntN(25)) % pool
		}
		if !slices.Contains(t.seated, i) {
			t.seated = append(t.seated, i)
			return i
		}
	}
}

// form returns how well someone plays in this game.
func (l *League) form(who int) float64 {
	luck := 0.6 * l.random.NormFloat64()
	if who < 0 {
		return luck - 0.7
	}
	return l.players[who].skill + l.age*l.players[who].growth + luck
}

// enter puts someone's score in the report, and on the scoreboard if they stayed.
func (l *League) enter(t *table, who int, team string, score model.Score, form float64, stayed bool) {
	score.Damage = 100*max(score.Frags, 0) + l.random.IntN(40*score.Deaths+100)
	score.ShotDamage = 100 + int(float64(score.Damage)/min(max(0.36+0.05*form, 0.1), 0.7))
	line := model.BoardPlayer{Team: team, Frags: score.Frags, Deaths: score.Deaths, Flags: score.Flags, Accuracy: score.Percent()}
	line.Nick, line.Bot = l.nickOf(who), who == bot
	side := len(t.seats)
	if t.Mode.Teams() {
		side = slices.Index(teamNames[:], team)
	}
	t.seats = append(t.seats, seat{who: who, nick: line.Nick, side: side, form: form})
	if who >= 0 {
		t.Rows = append(t.Rows, model.ReportRow{AccountID: l.players[who].id, Score: score})
	}
	if t.Mode.Teams() && l.chance(0.15) {
		line.Teamkills = 1 + l.random.IntN(2)
	}
	if stayed {
		addLine(t.Board, line)
	}
}

func addLine(board *model.Scoreboard, line model.BoardPlayer) {
	if board.Players = append(board.Players, line); !line.Bot {
		board.Clients++
	}
}

func (l *League) nickOf(who int) string {
	const longest = 15 // that the game allows
	switch who {
	case guest:
		return pick(l, guestNicks...)
	case bot:
		return "bot"
	}
	return l.players[who].name[:min(len(l.players[who].name), longest)]
}

func (l *League) duel(t *table) {
	t.Mode = pick(l, model.ModeInsta, model.ModeEffic, model.ModeFFA, model.ModeEffic, model.ModeFFA)
	if l.chance(0.06) {
		t.Board.MasterMode = model.MasterOpen
	}
	a, b := l.seat(t, len(l.players)/5), l.seat(t, len(l.players)/5)
	formA, formB := l.form(a), l.form(b)
	total, stayed := 60+l.random.IntN(70), !l.chance(0.02)
	if t.Mode == model.ModeFFA || !stayed {
		total /= 4
	}
	fragsA := int(math.Round(float64(total) / (1 + math.Exp(0.3*(formB-formA)))))
	suicides := l.random.IntN(3)
	l.enter(t, a, "good", model.Score{Frags: fragsA, Deaths: total - fragsA}, formA, true)
	l.enter(t, b, "good", model.Score{Frags: total - fragsA - suicides, Deaths: fragsA + suicides}, formB, stayed)
}

// brawl is a public game without teams.
func (l *League) brawl(t *table) {
	t.Mode, t.Board.MasterMode = pick(l, model.ModeInsta, model.ModeEffic, model.ModeFFA, 7), model.MasterOpen
	crowd := 5 + l.random.IntN(11)
	if l.chance(0.08) {
		crowd = maxClients
	}
	for i := range crowd {
		who := l.seat(t, len(l.players))
		if i > 1 && l.chance(0.1) {
			who = guest
		}
		form := l.form(who)
		l.enter(t, who, "good", l.skirmish(form, 0), form, true)
	}
}

func (l *League) teamGame(t *table) {
	t.Board.MasterMode = model.MasterOpen
	var sides [2][]int
	for range 4 + l.random.IntN(6) {
		sides[0], sides[1] = append(sides[0], l.seat(t, len(l.players))), append(sides[1], l.seat(t, len(l.players)))
	}
	if l.chance(0.15) {
		sides[1][0] = pick(l, guest, bot)
	}
	l.playTeams(t, sides)
}

func (l *League) clanWar(t *table) {
	a, b := l.twoClans()
	size := 3 + l.random.IntN(3)
	var sides [2][]int
	for i, c := range []*clan{a, b} {
		for _, member := range l.random.Perm(len(c.members))[:size] {
			sides[i] = append(sides[i], c.members[member])
		}
	}
	t.seated = slices.Concat(sides[:]...)
	l.playTeams(t, sides)
}

func (l *League) playTeams(t *table, sides [2][]int) {
	t.Mode = pick[model.Mode](l, 12, 17, 11, 4, 10, 16, 6, 14, 21, 19, 2, 9, 18, 22, 15, 13, 20, 8)
	var forms [2][]float64
	var strength [2]float64
	for i, side := range sides {
		for _, who := range side {
			forms[i] = append(forms[i], l.form(who))
			strength[i] += forms[i][len(forms[i])-1] / float64(len(side))
		}
	}
	for i, side := range sides {
		share := 1 / (1 + math.Exp(1.2*(strength[1-i]-strength[i])+0.5*l.random.NormFloat64()))
		team := model.Team{Name: teamNames[i]}
		scores := make([]model.Score, len(side))
		for j := range scores {
			scores[j] = l.skirmish(forms[i][j], strength[1-i])
			team.Score += scores[j].Frags
		}
		switch t.Mode.FlagName() {
		case "flags":
			team.Score = int(9.9 * share)
		case "skulls":
			team.Score = int(49 * share)
		}
		if t.Mode.FlagName() != "" {
			for range team.Score {
				scores[l.favourite(len(scores))].Flags++
			}
		}
		t.Board.Teams = append(t.Board.Teams, team)
		for j, who := range side {
			l.enter(t, who, team.Name, scores[j], forms[i][j], j != 3 || !l.chance(0.03))
		}
	}
}

// skirmish returns the frags and deaths of someone in a crowd of a given strength.
func (l *League) skirmish(form, crowd float64) model.Score {
	edge := math.Exp(0.2 * (form - crowd))
	return model.Score{Frags: int(30*edge) + l.random.IntN(13) - 6, Deaths: int(28/edge) + 1 + l.random.IntN(9)}
}
