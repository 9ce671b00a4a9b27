package account

import (
	"math"

	"github.com/sauerworld/sauerworld/internal/model"
)

func commandNamed(name string) (command, bool) {
	for _, cmd := range commands() {
		if cmd.name == model.FoldName(name) {
			return cmd, true
		}
	}
	return command{}, false
}

// commands returns the command table, in the order in which help lists it.
func commands() []command {
	return []command{
		{
			name: "help", usage: "[COMMAND]", who: visitors | operator, maxArgs: 1, run: (*call).help,
			help: "lists your commands, or explains one",
		},
		{
			name: "whoami", who: visitors, run: (*call).whoami,
			help: "shows who the lobby takes you for",
		},
		{
			name: "stats", usage: "[NAME]", who: visitors, maxArgs: 1, run: (*call).stats,
			help: "shows a player's totals and ratings, or your own",
		},
		{
			// The game leaves the key out when it has none, and that gets more help than a usage line.
			name: "register", usage: "NAME PUBKEY [CODE]", who: visitors, minArgs: 1, maxArgs: 3, secret: true, run: (*call).register,
			help: "makes an account for the key in your game; CODE is the claim code of a prepared name",
		},
		{
			name: "newkey", usage: "NAME PUBKEY CODE", who: visitors, minArgs: 1, maxArgs: 3, secret: true, run: (*call).newKey,
			help: "replaces an account's key with the one in your game; CODE is its recovery code",
		},
		{
			name: "invite", usage: "NAME", who: players, minArgs: 1, maxArgs: 1, run: (*call).invite,
			help: "invites an account that is here into your clan; you both confirm with accept",
		},
		{
			name: "accept", who: players, run: (*call).accept,
			help: "confirms the clan invitation that you sent or got",
		},
		{
			name: "decline", who: players, run: (*call).decline,
			help: "ends the clan invitation that you sent or got",
		},
		{
			name: "leave", who: players, run: (*call).leave,
			help: "takes you out of your clan",
		},
		{
			name: "addserver", usage: "IP PORT", who: players | operator, minArgs: 1, maxArgs: 2, run: (*call).addServer,
			help: "asks the master to check and list a game server that does not register by itself",
		},
		{
			name: "makeacc", usage: "NAME [CN]", who: admins, minArgs: 1, maxArgs: 2, run: (*call).makeAccount,
			help: "prepares a name for the visitor with that nickname or client number, or else prints a claim code",
		},
		{
			name: "adduser", usage: "NAME PUBKEY", who: admins, minArgs: 2, maxArgs: 2, secret: true, run: (*call).addUser,
			help: "makes an account for a public key that you vouch for",
		},
		{
			name: "resetkey", usage: "NAME [CN]", who: admins, minArgs: 1, maxArgs: 2, run: (*call).resetKey,
			help: "ends an account's key, and gives you, or the visitor with that client number, a code for newkey",
		},
		{
			name: "addclan", usage: "TAG [TITLE]", who: admins, minArgs: 1, maxArgs: math.MaxInt, run: (*call).addClan,
			help: `makes a clan; put a tag with brackets in quotes, as in "[SW]"`,
		},
		{
			name: "addmember", usage: "TAG NAME", who: admins, minArgs: 2, maxArgs: 2, run: (*call).addMember,
			help: "puts an account in a clan",
		},
		{
			name: "removemember", usage: "NAME", who: admins, minArgs: 1, maxArgs: 1, run: (*call).removeMember,
			help: "takes an account out of its clan",
		},
		{
			name: "ban", usage: "NAME [REASON]", who: admins, minArgs: 1, maxArgs: math.MaxInt, run: (*call).ban,
			help: "stops an account's key and hides it from the boards; the reason is public",
		},
		{
			name: "unban", usage: "NAME", who: admins, minArgs: 1, maxArgs: 1, run: (*call).unban,
			help: "lifts a ban",
		},
		{
			name: "rank", usage: "SERVER", who: admins, minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).rank,
			help: "makes a server's matches count, past ones too; SERVER is its number on the portal, or IP:PORT",
		},
		{
			name: "unrank", usage: "SERVER", who: admins, minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).unrank,
			help: "stops a server's matches from counting, past ones too",
		},
		{
			name: "void", usage: "MATCH", who: admins, minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).void,
			help: "takes the match with that number out of all totals and ratings, for good",
		},
		{
			name: "promote", usage: "NAME", who: operator, minArgs: 1, maxArgs: 1, run: (*call).promote,
			help: "makes an admin, or replaces an admin's key, and prints the lines to paste into the game",
		},
		{
			name: "demote", usage: "NAME", who: operator, minArgs: 1, maxArgs: 1, run: (*call).demote,
			help: "ends an admin's power",
		},
	}
}
