package testenv

import (
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// duelsVar names the variable that holds the path of a record of real duels.
const duelsVar = "SAUERWORLD_DUELS"

// Duel is one game of a record of real duels.
type Duel struct {
	Event, Mode int
	At          time.Time
	Map         string
	Players     [2]Duellist
}

// Duellist is one player's score in a [Duel].
type Duellist struct {
	Name                              string
	Frags, Deaths, Damage, ShotDamage int
}

// DuelsPath returns the path of the record. It is not ours to distribute, so the test is skipped
// without it, even in CI.
func DuelsPath(tb testing.TB) string {
	tb.Helper()
	path := os.Getenv(duelsVar)
	if path == "" {
		tb.Skipf("set %s to a record of duels", duelsVar)
	}
	return path
}

// Duels reads the record, oldest first.
func Duels(tb testing.TB) []Duel {
	tb.Helper()
	file, err := os.Open(DuelsPath(tb))
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	const header = "duel,event,time,mode,map,player,frags,deaths,damage,shotdamage"
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 3 || len(rows)%2 == 0 || strings.Join(rows[0], ",") != header {
		tb.Fatalf("the record needs the columns %s and two rows a duel: %v", header, err)
	}
	number := func(text string) int {
		n, err := strconv.Atoi(text)
		if err != nil {
			tb.Fatal(err)
		}
		return n
	}
	duels := make([]Duel, len(rows)/2)
	for i, r := range rows[1:] {
		d := &duels[i/2]
		d.Event, d.At, d.Mode, d.Map = number(r[1]), time.Unix(int64(number(r[2])), 0), number(r[3]), r[4]
		d.Players[i%2] = Duellist{r[5], number(r[6]), number(r[7]), number(r[8]), number(r[9])}
	}
	return duels
}
