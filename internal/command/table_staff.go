package command

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/ops"
)

// lobbyOrderCommands returns the rows that keep order in the lobby.
func lobbyOrderCommands() []command {
	staff := ops.ToModerate.Roles()
	return []command{
		{
			name: "report", usage: "NAME TEXT", who: ops.ToUseAccount.Roles(), minArgs: 2, maxArgs: math.MaxInt, private: true, run: (*call).report,
			help: "tells the staff, and nobody else, what a player has done",
		},
		{
			name: "kick", usage: "VISITOR [REASON]", who: staff, minArgs: 1, maxArgs: math.MaxInt, run: (*call).kick,
			help: "puts a visitor out of the lobby for 15 minutes; VISITOR is a client number, a nickname or an account",
		},
		{
			name: "mute", usage: "VISITOR [LENGTH] [REASON]", who: staff, minArgs: 1, maxArgs: math.MaxInt, run: (*call).mute,
			help: "silences a visitor for 15 minutes, or for a LENGTH such as 2h; the length off ends a mute",
		},
	}
}

// staffCommands returns the rows that only the shell and the console have.
func staffCommands() []command {
	staff, admins := ops.ToModerate.Roles(), ops.ToChooseWhatCounts.Roles()
	return outsideLobby([]command{
		{
			name: "waiting", who: staff, readOnly: true, run: (*call).waiting,
			help: "lists the reports and the requests for a rank that wait for the staff",
		},
		{
			name: "closereport", usage: "REPORT", who: staff, minArgs: 1, maxArgs: 1, run: (*call).closeReport,
			help: "deletes a report that has been dealt with",
		},
		{
			name: "visitors", who: staff, readOnly: true, run: (*call).visitors,
			help: "lists who is in the lobby",
		},
		{
			name: "tempban", usage: "NAME LENGTH [REASON]", who: staff, minArgs: 2, maxArgs: math.MaxInt, run: (*call).tempBan,
			help: "bans an account for a length of time, such as 12h, 7d or 2w",
		},
		{
			name: "bancheater", usage: "NAME [REASON]", who: admins, minArgs: 1, maxArgs: math.MaxInt, recomputes: true, run: (*call).banCheater,
			help: "bans an account and takes all its matches out of totals and ratings, which restores its victims; unban undoes both",
		},
		{
			name: "unvoid", usage: "MATCH", who: admins, minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).unvoid,
			help: "makes a void match count again",
		},
		{
			name: "merge", usage: "NAME INTONAME", who: admins, minArgs: 2, maxArgs: 2, recomputes: true, final: true, run: (*call).merge,
			help: "gives the first account's matches, keys and names to the second, for good",
		},
		{
			name: "hideentry", usage: "ENTRY REASON", who: staff, minArgs: 2, maxArgs: math.MaxInt, run: (*call).hideEntry,
			help: "hides an entry of the public log",
		},
		{
			name: "showentry", usage: "ENTRY", who: staff, minArgs: 1, maxArgs: 1, run: (*call).showEntry,
			help: "shows a hidden entry again",
		},
		{
			name: "hidename", usage: "NAME REASON", who: staff, minArgs: 2, maxArgs: math.MaxInt, run: (*call).hideName,
			help: "gives an account a neutral name, and hides the old one everywhere; its keys go on working",
		},
		{
			name: "showname", usage: "NAME", who: staff, minArgs: 1, maxArgs: 1, run: (*call).showName,
			help: "gives an account its hidden name back",
		},
		{
			name: "hidematch", usage: "MATCH REASON", who: staff, minArgs: 2, maxArgs: math.MaxInt, run: (*call).hideMatch,
			help: "hides a match's map, nicknames and teams; its result stands",
		},
		{
			name: "showmatch", usage: "MATCH", who: staff, minArgs: 1, maxArgs: 1, run: (*call).showMatch,
			help: "shows a match's hidden texts again",
		},
		{
			name: "hidden", who: staff, readOnly: true, run: (*call).hidden,
			help: "lists what is hidden, newest first",
		},
		{
			name: "banserver", usage: "SERVER [REASON]", who: staff, minArgs: 1, maxArgs: math.MaxInt, run: (*call).banServer,
			help: "takes a server off the list, and its name off the pages",
		},
		{
			name: "banaddress", usage: "SERVER [REASON]", who: staff, minArgs: 1, maxArgs: math.MaxInt, run: (*call).banAddress,
			help: "bans a server and all others at its IP address, also those to come",
		},
		{
			name: "unbanserver", usage: "SERVER", who: staff, minArgs: 1, maxArgs: 1, run: (*call).unbanServer,
			help: "lifts the bans on a server and on its address",
		},
		{
			name: "declinerank", usage: "SERVER [REASON]", who: admins, minArgs: 1, maxArgs: math.MaxInt, run: (*call).declineRank,
			help: "turns down an owner's request for a rank",
		},
		{
			name: "disown", usage: "SERVER", who: admins, minArgs: 1, maxArgs: 1, run: (*call).disown,
			help: "takes a server from its owner, so that it can be claimed again",
		},
		{
			name: "joinservers", usage: "SERVER INTOSERVER", who: admins, minArgs: 2, maxArgs: 2, recomputes: true, final: true, run: (*call).joinServers,
			help: "gives the first server's matches to the second, for good; the second keeps its number, rank and owner",
		},
	})
}

func outsideLobby(rows []command) []command {
	for i := range rows {
		rows[i].notInLobby = true
	}
	return rows
}
