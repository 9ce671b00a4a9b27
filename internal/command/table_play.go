package command

import "github.com/sauerworld/sauerworld/internal/ops"

// playCommands returns the rows for finding a game.
func playCommands() []command {
	return []command{
		{
			name: "duel", usage: "[insta|effic|ffa|off]", who: ops.ToUseAccount.Roles(), readOnly: true, maxArgs: 1, run: (*call).duel,
			help: "finds you an opponent of near rating and a server; off withdraws, and alone it shows how your wish stands",
		},
		{
			name: "who", who: ops.Visitors, readOnly: true, run: (*call).who,
			help: "shows who is in the lobby, who is playing, and who wants a duel",
		},
		{
			name: "top", usage: "[insta|effic|ffa|team|clan]", who: ops.Visitors, readOnly: true, maxArgs: 1, run: (*call).top,
			help: "shows the first three of each ladder, or the first ten of one",
		},
		{
			name: "servers", who: ops.Visitors, readOnly: true, run: (*call).servers,
			help: "shows the busiest listed servers, and how to join them",
		},
	}
}
