package story

import "github.com/sauerworld/sauerworld/master/record"

// Flag is the scoring of a flag, or of some skulls.
type Flag struct {
	At int
	// Who and Side are the scorer and their team at the time. Either may be None.
	Who, Side int
	Count     int
	// Carried is how long the scorer had held the flag, in the modes where it is run home, and otherwise 0.
	Carried record.Millis
	// Scores has those of the first two sides afterwards, if there are just two.
	Scores []int
}

// FlagWork is what a player did about flags, other than to score them.
type FlagWork struct {
	Taken, Dropped, Returned int
	// Stopped counts kills of an opponent who was carrying one.
	Stopped int
}

// flags follows who carries a flag.
type flags struct {
	*teller
	// carriers is by connection.
	carriers []carrier
	// settled is the number of listed flags that have their scores.
	settled int
}

type carrier struct {
	holds bool
	since record.Millis
	// A carrier dies and drops the flag in one instant, and the events may come in either order.
	dropped   bool
	droppedAt record.Millis
}

func newFlags(t *teller) *flags { return &flags{teller: t, carriers: make([]carrier, len(t.conns))} }

func (f *flags) follow(e *record.Event) {
	c, work := &f.carriers[e.Player], f.workOf(e.Player)
	switch e.Kind {
	case record.TakeFlag:
		*c = carrier{holds: true, since: e.At}
		work.Taken++
	case record.DropFlag:
		*c = carrier{dropped: c.holds, droppedAt: e.At}
		work.Dropped++
	case record.ReturnFlag:
		work.Returned++
	default:
		flag := Flag{At: seconds(e.At), Who: f.who(e.Player), Side: f.conns[e.Player].side, Count: int(e.Value)}
		if c.holds && f.mode.RunsFlags() {
			flag.Carried = e.At - c.since
		}
		*c = carrier{}
		f.Flags.add(flag, MaxFlags)
	}
}

func (f *flags) death(e *record.Event) {
	c := &f.carriers[e.Player]
	if (c.holds || c.dropped && c.droppedAt == e.At) && isKill(e, f.who(e.By), f.who(e.Player)) {
		f.workOf(e.By).Stopped++
	}
	*c = carrier{}
}

// workOf returns where to count a connection's work, which is nowhere for a player who is not listed.
func (f *flags) workOf(who record.Who) *FlagWork {
	if p := f.fights.player(f.who(who)); p != nil {
		return &p.FlagWork
	}
	return new(FlagWork)
}

// settle gives the flags of one instant their scores, since a team's counter may change after the flag.
func (f *flags) settle() {
	for ; f.settled < len(f.Flags.Items) && f.Sides.Total == 2; f.settled++ {
		f.Flags.Items[f.settled].Scores = []int{f.scores.table.score(0), f.scores.table.score(1)}
	}
}
