package command

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/ops"
)

// command is a row of the command table.
type command struct {
	name, usage string
	help        string
	// who, minArgs and maxArgs are checked before run is called.
	who              ops.Role
	minArgs, maxArgs int
	// secret keeps every argument but the first out of the log, whatever it looks like.
	secret bool
	// readOnly marks a command that makes no log entry of its own. The lobby logs that it was run.
	readOnly bool
	// recomputes marks a command after which totals and ratings may be due to be recomputed.
	recomputes bool
	// private keeps even a refusal of the command out of the log.
	private bool
	// notInLobby leaves a command to the shell and the console, and notInConsole to the shell and the lobby.
	notInLobby, notInConsole bool
	// final has the console ask first, since the command cannot be undone.
	final bool
	run   func(*call, context.Context) error
}

func (cmd command) synopsis() string { return strings.TrimSpace(cmd.name + " " + cmd.usage) }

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
	return slices.Concat(basicCommands(), selfServiceCommands(), playCommands(), tournamentCommands(),
		lobbyOrderCommands(), staffCommands(), importCommands(), webhookCommands())
}

func basicCommands() []command {
	return []command{
		{
			name: "help", usage: "[COMMAND]", who: ops.Visitors | ops.Operator, readOnly: true, maxArgs: 1, notInConsole: true, run: (*call).help,
			help: "lists your commands, or explains one",
		},
		{
			name: "whoami", who: ops.Visitors, readOnly: true, run: (*call).whoami,
			help: "shows who the lobby takes you for",
		},
		{
			name: "stats", usage: "[NAME]", who: ops.Visitors, readOnly: true, maxArgs: 1, run: (*call).stats,
			help: "shows a player's totals and ratings, or your own",
		},
		{
			// The game leaves the key out when it has none, and that gets more help than a usage line.
			name: "register", usage: "NAME PUBKEY [CODE]", who: ops.ToRegister.Roles(), minArgs: 1, maxArgs: 3, secret: true, run: (*call).register,
			help: "makes an account for the key in your game; CODE is the claim code of a prepared name",
		},
		{
			name: "newkey", usage: "NAME PUBKEY CODE", who: ops.ToRegister.Roles(), minArgs: 1, maxArgs: 3, secret: true, run: (*call).newKey,
			help: "replaces an account's key with the one in your game; CODE is its recovery code",
		},
		{
			name: "login", usage: "[NAME]", who: ops.ToUseAccount.Roles() | ops.ToSignOthersIn.Roles(), readOnly: true, maxArgs: 1, notInConsole: true, run: (*call).login,
			help: "shows a code that signs you in on the portal; only the host's shell gives a NAME",
		},
		{
			name: "invite", usage: "NAME", who: ops.ToActInClans.Roles(), minArgs: 1, maxArgs: 1, run: (*call).invite,
			help: "invites an account that is here into your clan; you both confirm with accept",
		},
		{
			name: "accept", who: ops.ToActInClans.Roles(), run: (*call).accept,
			help: "confirms the clan invitation that you sent or got",
		},
		{
			name: "decline", who: ops.ToActInClans.Roles(), run: (*call).decline,
			help: "ends the clan invitation that you sent or got",
		},
		{
			name: "leave", who: ops.ToActInClans.Roles(), run: (*call).leave,
			help: "takes you out of your clan",
		},
		{
			name: "addserver", usage: "IP PORT", who: ops.ToAddServers.Roles(), minArgs: 1, maxArgs: 2, run: (*call).addServer,
			help: "asks the master to check and list a game server that does not register by itself",
		},
		{
			name: "makeacc", usage: "NAME [CN]", who: ops.ToManageAccounts.Roles(), minArgs: 1, maxArgs: 2, run: (*call).makeAccount,
			help: "prepares a name for the visitor with that nickname or client number, or else prints a claim code",
		},
		{
			name: "adduser", usage: "NAME PUBKEY", who: ops.ToManageAccounts.Roles(), minArgs: 2, maxArgs: 2, secret: true, run: (*call).addUser,
			help: "makes an account for a public key that you vouch for",
		},
		{
			name: "resetkey", usage: "NAME [CN]", who: ops.ToManageAccounts.Roles(), minArgs: 1, maxArgs: 2, run: (*call).resetKey,
			help: "ends an account's key, and gives you, or the visitor with that client number, a code for newkey",
		},
		{
			name: "addclan", usage: "TAG [TITLE]", who: ops.ToManageClans.Roles(), minArgs: 1, maxArgs: math.MaxInt, run: (*call).addClan,
			help: `makes a clan; put a tag with brackets in quotes, as in "[SW]"`,
		},
		{
			name: "addmember", usage: "TAG NAME", who: ops.ToManageClans.Roles(), minArgs: 2, maxArgs: 2, run: (*call).addMember,
			help: "puts an account in a clan",
		},
		{
			name: "removemember", usage: "NAME", who: ops.ToManageClans.Roles(), minArgs: 1, maxArgs: 1, run: (*call).removeMember,
			help: "takes an account out of its clan",
		},
		{
			name: "ban", usage: "NAME [REASON]", who: ops.ToModerate.Roles(), minArgs: 1, maxArgs: math.MaxInt, run: (*call).ban,
			help: "stops an account's key and hides it from the boards; the reason is public",
		},
		{
			name: "unban", usage: "NAME", who: ops.ToModerate.Roles(), minArgs: 1, maxArgs: 1, run: (*call).unban,
			help: "lifts a ban",
		},
		{
			name: "rank", usage: "SERVER [DATE]", who: ops.ToChooseWhatCounts.Roles(), minArgs: 1, maxArgs: 2, recomputes: true, run: (*call).rank,
			help: "makes a server's matches count: all, or those from DATE on; SERVER is its number on the portal, or IP:PORT",
		},
		{
			name: "unrank", usage: "SERVER [DATE]", who: ops.ToChooseWhatCounts.Roles(), minArgs: 1, maxArgs: 2, recomputes: true, run: (*call).unrank,
			help: "stops a server's matches from counting: all, or those from DATE on, a UTC day such as 2026-12-31",
		},
		{
			name: "void", usage: "MATCH", who: ops.ToChooseWhatCounts.Roles(), minArgs: 1, maxArgs: 1, recomputes: true, run: (*call).void,
			help: "takes the match with that number out of all totals and ratings",
		},
		{
			name: "recompute", who: ops.ToChooseWhatCounts.Roles(), recomputes: true, run: (*call).recompute,
			help: "works out all totals and ratings again from the stored matches",
		},
		{
			name: "site", usage: "[TEXT [WORDS]]", who: ops.Operator, maxArgs: math.MaxInt, run: (*call).site,
			help: `shows the site's name, contact, contact-link, chat-link, rules and privacy, or sets one; "" empties it`,
		},
		{
			name: "promote", usage: "NAME [moderator|organiser]", who: ops.ToAppointAdmins.Roles(), minArgs: 1, maxArgs: 2, run: (*call).promote,
			help: "makes an admin, a moderator or an organiser of events, or replaces their key, and prints the lines to paste into the game",
		},
		{
			name: "demote", usage: "NAME", who: ops.ToAppointAdmins.Roles(), minArgs: 1, maxArgs: 1, run: (*call).demote,
			help: "ends the power of an admin, a moderator or an organiser",
		},
	}
}
