package statstest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
)

// OddPlayers is the number of accounts that most odd games are played between. They are named by [OddName].
const OddPlayers = 9

// OddName returns the name of a player of odd games, from 0.
func OddName(i int) string { return fmt.Sprint("odd", i) }

func oneOf[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// OddGame returns a valid report that any server could send, with a scoreboard that may fit it
// badly: equal and extreme scores, leavers, spectators, guests, bots, and teams that make no sense.
func (w *World) OddGame(random *rand.Rand) model.Report {
	w.tb.Helper()
	rarely := func() bool { return random.IntN(12) == 0 }
	number := func(low, high int) int {
		if rarely() {
			return oneOf(random, low, high)
		}
		return max(random.IntN(5)-1, low)
	}
	wild := func() int { return number(math.MinInt32, math.MaxInt32) }
	team := func(i int) string {
		if rarely() {
			return oneOf(random, "", "good", "Good", `"<\`)
		}
		return [...]string{"good", "evil"}[i%2]
	}

	mode := oneOf(random, model.ModeInsta, model.ModeEffic, model.ModeFFA, 4, 12, 12, 2+model.Mode(random.IntN(model.ModeCount-2)))
	mapName := oneOf(random, "ot", "OT", "ot ", "0", "0.0", `'?%\`, strings.Repeat("𝄞", model.MaxMapName))
	board := &model.Scoreboard{Mode: mode, Map: mapName, MasterMode: model.MasterLocked}
	report := model.Report{ServerID: oneOf[int64](random, Ranked, Ranked, Unranked), Mode: mode, Map: mapName, Board: board, Vouched: !rarely()}

	size, pool := oneOf(random, 2, 2, 2, 1, 3), OddPlayers
	if mode.Teams() {
		size = oneOf(random, 4, 4, 5, 1+random.IntN(pool))
	}
	if random.IntN(100) == 0 {
		size, pool = model.MaxReportRows, model.MaxReportRows
	}
	order := random.Perm(pool)
	inOrder := mode.Teams() && random.IntN(2) == 0 // even numbers against odd ones
	for i := range size {
		player := OddName(order[i])
		if inOrder {
			player = OddName(i)
		}
		score := model.Score{
			Frags: number(-model.MaxCount, model.MaxCount), Deaths: number(0, model.MaxCount), Flags: number(0, model.MaxCount) / 3,
			Damage: 1 + number(0, model.MaxDamage-1), ShotDamage: number(0, model.MaxDamage),
		}
		report.Rows = append(report.Rows, model.ReportRow{AccountID: w.Player(player), Score: score})
		if !rarely() {
			board.Players = append(board.Players, model.BoardPlayer{
				Nick: player, Team: team(i), Frags: score.Frags, Deaths: score.Deaths, Flags: score.Flags,
				Accuracy: score.Percent(), Teamkills: wild(), Spectator: rarely(),
			})
		}
	}
	for rarely() {
		board.Players = append(board.Players, model.BoardPlayer{
			Nick: oneOf(random, "", "<b>", "Игрок"), Team: team(random.IntN(2)), Frags: wild(), Deaths: wild(), Flags: wild(),
			Accuracy: wild(), Bot: random.IntN(2) == 0,
		})
	}
	for i := range oneOf(random, 2, 2, 2, 2, 2, random.IntN(5)) {
		board.Teams = append(board.Teams, model.Team{Name: team(i), Score: wild()})
	}
	board.Clients = len(board.Players)
	if rarely() {
		board.MasterMode = model.MasterMode(wild())
	}
	if rarely() {
		report.Board = nil
	}
	return report
}
