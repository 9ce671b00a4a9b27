package model

// Ladder is a kind of game with a rating of its own.
type Ladder uint8

// The ladders. The numbers are stored.
const (
	NoLadder Ladder = iota
	InstaDuel
	EfficDuel
	FFADuel
	TeamLadder
	ClanLadder
)

// Ladders returns the five ladders in the order that pages show them.
func Ladders() []Ladder { return []Ladder{InstaDuel, EfficDuel, FFADuel, TeamLadder, ClanLadder} }

// ParseLadder reads the form that [Ladder.String] writes.
func ParseLadder(text string) (Ladder, error) {
	for _, l := range Ladders() {
		if text == l.String() {
			return l, nil
		}
	}
	return NoLadder, Errorf(Invalid, "ladder must be insta, effic, ffa, team or clan")
}

// String returns the ladder's name in addresses and the API.
func (l Ladder) String() string { return [...]string{"", "insta", "effic", "ffa", "team", "clan"}[l] }

// Title returns the ladder's name in a sentence.
func (l Ladder) Title() string {
	return [...]string{"", "insta duel", "effic duel", "ffa duel", "team", "clan"}[l]
}

// Duel reports whether the ladder is one against one.
func (l Ladder) Duel() bool { return l >= InstaDuel && l <= FFADuel }

// Rating is a strength as it is shown, on the familiar scale where a newcomer has 1500.
type Rating struct {
	Value float64
	// Deviation is the standard error of Value.
	Deviation float64
}

// Skill is all that matches have shown of a competitor, on every ladder. Package rating gives it its meaning.
type Skill struct {
	// Games counts the rated games behind it, on all ladders.
	Games int64
	// Means and Covariance are by ladder: insta, effic, ffa and team.
	Means      [4]float64
	Covariance [4][4]float64
}

// Missing is what stands between a player or clan and a rank. The zero value is nothing.
type Missing struct {
	// Games and Opponents are how many more it takes.
	Games, Opponents int
	// Unsettled is set while the deviation is too high, and Idle if the last game is too long ago.
	Unsettled, Idle bool
}
