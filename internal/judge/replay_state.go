package judge

import (
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/master/record"
)

// part is one person's part in a replay.
type part struct {
	contender bool
	// guest is set if they were not logged in at the start, or as a late joiner within loginGrace.
	guest bool
	// entered is 0 for a contender, when a late joiner first played, or never.
	entered record.Millis
	// side is that of a contender or a substitute, and startSide a contender's at the start. Either may be none.
	side, startSide int

	actsFor    int // the side that gave them master, or none
	masterFrom int // the person who did so before the start, or none
	// pickedUp is set if they claimed master after that side had given it up or left with it.
	pickedUp bool
	letInBy  int // the person who let them play, or none

	// fought is set once they have fragged someone, or been fragged, after the start.
	fought bool
	// lastKiller is the connection of their latest frag, and killerBefore the one before that.
	lastKiller, killerBefore record.Who
	// leadAlone is their side's lead when a second connection of theirs last entered play.
	leadAlone int

	// moved is set if the server put them on another team, and evened if they went there to even the teams.
	moved, evened bool
	// otherTeamTime is their time on the opposing team, and leftOtherTeam when they last left it: see [replay.onOtherTeam].
	otherTeamTime, leftOtherTeam record.Millis

	// team is theirs when the match was settled, and played their active time on it until then.
	team   int
	played record.Millis
}

// side is a duellist or a team.
type side struct {
	attendance
	team  int // or none in a duel
	first int // the person of a duel, or a team's first
	size  int // at the start
	// score is a duellist's, and discounted the part of a team's that does not count.
	score, discounted int

	awayFor record.Millis
	// going is how the side went, while nobody of it is in play, and wentAt the number of that event.
	going  model.Incident
	wentAt int
	// outsideFrags counts the frags that outsiders took from it while it was not behind.
	outsideFrags int
}

// pause is the pause that is on, or was last.
type pause struct {
	on        bool
	by        actor
	resumedAt record.Millis
	// held is the real time that each side has kept its opponent waiting, and outside the same for others.
	held    [2]record.Millis
	outside record.Millis
}

// decision is how a match of two sides came out.
type decision struct {
	// result is the first side's, or NoResult for the reason in unrated.
	result  model.Result
	unrated model.Unrated
	forfeit bool
	at      record.Millis
	// scores are the sides' at that time.
	scores [2]int
}
