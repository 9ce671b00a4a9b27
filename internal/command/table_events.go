package command

import (
	"math"
	"slices"

	"github.com/sauerworld/sauerworld/internal/ops"
)

// tournamentCommands returns the rows for playing in events. Organisers run them on the portal.
func tournamentCommands() []command {
	players, staff := ops.ToEnterEvents.Roles(), ops.ToModerate.Roles()
	return slices.Concat([]command{
		{
			name: "events", who: ops.Visitors | ops.Operator, readOnly: true, notInConsole: true, run: (*call).events,
			help: "lists the events that are open or running, with their numbers",
		},
		{
			name: "enter", usage: "EVENT", who: players, minArgs: 1, maxArgs: 1, run: (*call).enter,
			help: "signs you up for the event with that number, or has you join the team that has invited you",
		},
		{
			name: "checkin", usage: "[EVENT]", who: players, maxArgs: 1, run: (*call).checkIn,
			help: "says that you, or your team, are there for an event that is about to start",
		},
		{
			name: "next", who: players, readOnly: true, run: (*call).next,
			help: "shows your next game in each of your events, or what else is to be done",
		},
		{
			name: "strike", usage: "MAP [EVENT]", who: players, minArgs: 1, maxArgs: 2, run: (*call).strike,
			help: "rules a map out of your next game in an event",
		},
		{
			name: "withdraw", usage: "EVENT", who: players, minArgs: 1, maxArgs: 1, run: (*call).withdraw,
			help: "takes you, or the team that you captain, out of an event; after its start only the organiser can undo that",
		},
	}, outsideLobby([]command{
		{
			name: "hideteam", usage: "EVENT PLAYER [REASON]", who: staff, minArgs: 2, maxArgs: math.MaxInt, run: (*call).hideTeam,
			help: "hides the name of a player's team in the event with that number",
		},
		{
			name: "showteam", usage: "EVENT PLAYER", who: staff, minArgs: 2, maxArgs: 2, run: (*call).showTeam,
			help: "gives a team its hidden name back",
		},
	}))
}
