// Package account holds the rules for accounts, clans and admins.
//
// A [Service] runs one table of commands for two kinds of asker: a visitor of the lobby, who has a
// [Session], and the operator's shell. Each change commits together with its entry in the public
// log. A [Directory] mirrors the accounts in memory, for logins and search.
//
// A game server can pass a challenge on to a player who is on it, and so pass as that player. The
// everyday key therefore has no lasting power: replacing it takes a recovery code, and being an
// admin takes a second key, under a domain that game servers do not know to ask for.
package account
