package model

import "slices"

// LogEvent says what a log entry tells of. Its value is stored, and so never changes.
// To add one, add a constant here and a row to [logWordings].
type LogEvent string

// The events.
const (
	// EventVerbatim is an entry from before schema 6 whose sentence fits no event. Its one parameter is that sentence.
	EventVerbatim LogEvent = "verbatim"

	EventRegistered         LogEvent = "registered"
	EventRegisteredByGauth  LogEvent = "registered_by_gauth"
	EventRegisteredPrepared LogEvent = "registered_prepared"
	EventKeyReplaced        LogEvent = "key_replaced"
	EventKeyReset           LogEvent = "key_reset"
	EventNamePrepared       LogEvent = "name_prepared"
	EventNamePreparedFor    LogEvent = "name_prepared_for"
	EventAccountAdded       LogEvent = "account_added"
	EventSignInCodeMade     LogEvent = "sign_in_code_made"
	EventAccountsImported   LogEvent = "accounts_imported"

	EventRenamed     LogEvent = "renamed"
	EventKeyAdded    LogEvent = "key_added"
	EventKeyRemoved  LogEvent = "key_removed"
	EventCodeRenewed LogEvent = "code_renewed"
	EventCodeGiven   LogEvent = "code_given"
	EventErasedSelf  LogEvent = "erased_self"
	EventErased      LogEvent = "erased"

	EventClanMade         LogEvent = "clan_made"
	EventClanFounded      LogEvent = "clan_founded"
	EventMemberAdded      LogEvent = "member_added"
	EventMemberRemoved    LogEvent = "member_removed"
	EventClanJoined       LogEvent = "clan_joined"
	EventClanLeft         LogEvent = "clan_left"
	EventInvited          LogEvent = "invited"
	EventInviterConfirmed LogEvent = "inviter_confirmed"
	EventInviteeConfirmed LogEvent = "invitee_confirmed"
	EventInviterDeclined  LogEvent = "inviter_declined"
	EventInviteeDeclined  LogEvent = "invitee_declined"
	EventInviterLeft      LogEvent = "inviter_left"
	EventInviteeLeft      LogEvent = "invitee_left"

	EventClanAsked       LogEvent = "clan_asked"
	EventClanUnasked     LogEvent = "clan_unasked"
	EventClanApproved    LogEvent = "clan_approved"
	EventClanRefused     LogEvent = "clan_refused"
	EventClanEdited      LogEvent = "clan_edited"
	EventClanRetagged    LogEvent = "clan_retagged"
	EventClanDisbanded   LogEvent = "clan_disbanded"
	EventLeaderNamed     LogEvent = "leader_named"
	EventLeaderSucceeded LogEvent = "leader_succeeded"
	EventInviteWithdrawn LogEvent = "invite_withdrawn"
	EventInviteAccepted  LogEvent = "invite_accepted"

	EventSiteEdited     LogEvent = "site_edited"
	EventPromoted       LogEvent = "promoted"
	EventDemoted        LogEvent = "demoted"
	EventBanned         LogEvent = "banned"
	EventBannedFor      LogEvent = "banned_for"
	EventUnbanned       LogEvent = "unbanned"
	EventMatchVoided    LogEvent = "match_voided"
	EventRecomputeAsked LogEvent = "recompute_asked"

	EventServerAdded           LogEvent = "server_added"
	EventServerRanked          LogEvent = "server_ranked"
	EventServerRankedFrom      LogEvent = "server_ranked_from"
	EventServerUnranked        LogEvent = "server_unranked"
	EventServerUnrankedFrom    LogEvent = "server_unranked_from"
	EventServerTrusted         LogEvent = "server_trusted"
	EventServerRankedByName    LogEvent = "server_ranked_by_name"
	EventServerListed          LogEvent = "server_listed"
	EventServerListedUnchecked LogEvent = "server_listed_unchecked"
	EventServerRefused         LogEvent = "server_refused"
	EventServerSilent          LogEvent = "server_silent"
	EventServerWithoutAuth     LogEvent = "server_without_auth"
	EventServerMoved           LogEvent = "server_moved"
	EventServerKeyProved       LogEvent = "server_key_proved"
	EventServerDistrusted      LogEvent = "server_distrusted"
	EventServerRankLapsed      LogEvent = "server_rank_lapsed"

	EventLoggedIn        LogEvent = "logged_in"
	EventKeyPassed       LogEvent = "key_passed"
	EventKeyUnregistered LogEvent = "key_unregistered"
	EventKeyFailed       LogEvent = "key_failed"
	EventGauthPassed     LogEvent = "gauth_passed"
	EventGauthFailed     LogEvent = "gauth_failed"
	EventAdminKeyPassed  LogEvent = "admin_key_passed"
	EventAdminKeyFailed  LogEvent = "admin_key_failed"

	EventLobbyJoined    LogEvent = "lobby_joined"
	EventLobbyLeft      LogEvent = "lobby_left"
	EventNicknameTaken  LogEvent = "nickname_taken"
	EventEntriesLeftOut LogEvent = "entries_left_out"

	EventModeratorMade   LogEvent = "moderator_made"
	EventModeratorEnded  LogEvent = "moderator_ended"
	EventBannedAWhile    LogEvent = "banned_a_while"
	EventBanEnded        LogEvent = "ban_ended"
	EventCheaterBanned   LogEvent = "cheater_banned"
	EventCheaterUnbanned LogEvent = "cheater_unbanned"
	EventMatchUnvoided   LogEvent = "match_unvoided"
	EventAccountsMerged  LogEvent = "accounts_merged"
	EventKicked          LogEvent = "kicked"
	EventMuted           LogEvent = "muted"
	EventUnmuted         LogEvent = "unmuted"
	// EventHidden is never stored: it is shown in place of an entry that is hidden.
	EventHidden            LogEvent = "hidden"
	EventEntryHidden       LogEvent = "entry_hidden"
	EventEntryShown        LogEvent = "entry_shown"
	EventNameHidden        LogEvent = "name_hidden"
	EventNameShown         LogEvent = "name_shown"
	EventMatchHidden       LogEvent = "match_hidden"
	EventMatchShown        LogEvent = "match_shown"
	EventComplained        LogEvent = "complained"
	EventComplaintClosed   LogEvent = "complaint_closed"
	EventServerBanned      LogEvent = "server_banned"
	EventAddressBanned     LogEvent = "address_banned"
	EventServerUnbanned    LogEvent = "server_unbanned"
	EventOwnerCodeAsked    LogEvent = "owner_code_asked"
	EventServerClaimed     LogEvent = "server_claimed"
	EventServerReleased    LogEvent = "server_released"
	EventServerDisowned    LogEvent = "server_disowned"
	EventRankAsked         LogEvent = "rank_asked"
	EventRankDeclined      LogEvent = "rank_declined"
	EventServerKeyReplaced LogEvent = "server_key_replaced"
	EventServersJoined     LogEvent = "servers_joined"

	EventSaid LogEvent = "said"

	EventCommandRan       LogEvent = "command_ran"
	EventCommandRefused   LogEvent = "command_refused"
	EventCommandAbandoned LogEvent = "command_abandoned"
)

// logWording is an event's kind, and its sentence after the actor's name. These stand for parts of the entry:
//
//	{actor}, {target}, {clan}   a name or a tag
//	{server}, {match}           "server 7", "match 1234"
//	{text}                      the next parameter
//	{aside}                     the next parameter in brackets after a space, or nothing if it is empty
type logWording struct {
	event LogEvent
	kind  LogKind
	text  string
}

// logWordings has a row for each event. Rewording one rewords its past entries too.
var logWordings = slices.Concat([]logWording{
	{EventVerbatim, "", "{text}"},

	{EventRegistered, LogAccount, "registered."},
	{EventRegisteredByGauth, LogAccount, "registered by gauth."},
	{EventRegisteredPrepared, LogAccount, "registered a prepared name."},
	{EventKeyReplaced, LogAccount, "set a new key with a recovery code."},
	{EventKeyReset, LogAccount, "reset the key of {target}."},
	{EventNamePrepared, LogAccount, "prepared the name {target}, for whoever brings its claim code."},
	{EventNamePreparedFor, LogAccount, "prepared the name {target} for visitor {text}."},
	{EventAccountAdded, LogAccount, "added the account {target}."},
	{EventAccountsImported, LogAccount, "imported {text} from a master.cfg."},
	{EventSignInCodeMade, LogAccount, "made a code that signs a browser in as {target}."},
	{EventRenamed, LogAccount, "gave up the name {text} for a new one."},
	{EventKeyAdded, LogAccount, "added a key."},
	{EventKeyRemoved, LogAccount, "removed a key."},
	{EventCodeRenewed, LogAccount, "made a new recovery code."},
	{EventCodeGiven, LogAccount, "gave {target} a first recovery code."},
	{EventErasedSelf, LogAccount, "was erased by its owner."},
	{EventErased, LogAccount, "erased an account."},

	{EventClanMade, LogClan, "made the clan {clan}{aside}."},
	{EventClanFounded, LogClan, "founded clan {clan}."},
	{EventMemberAdded, LogClan, "added {target} to clan {clan}."},
	{EventMemberRemoved, LogClan, "removed {target} from clan {clan}."},
	{EventClanJoined, LogClan, "joined clan {clan}, invited by {target}."},
	{EventClanLeft, LogClan, "left clan {clan}."},
	{EventInvited, LogClan, "invited {target} to clan {clan}."},
	{EventInviterConfirmed, LogClan, "confirmed the invitation of {target} to clan {clan}."},
	{EventInviteeConfirmed, LogClan, "confirmed the invitation of {actor} to clan {clan}."},
	{EventInviterDeclined, LogClan, "declined the invitation of {target} to clan {clan}."},
	{EventInviteeDeclined, LogClan, "declined the invitation of {actor} to clan {clan}."},
	{EventInviterLeft, LogClan, "left, which voided the invitation of {target} to clan {clan}."},
	{EventInviteeLeft, LogClan, "left, which voided the invitation of {actor} to clan {clan}."},
	{EventClanAsked, LogClan, "asked to found a clan."},
	{EventClanUnasked, LogClan, "took back the request to found a clan."},
	{EventClanApproved, LogClan, "let {target} found clan {clan}."},
	{EventClanRefused, LogClan, "refused the clan that {target} asked for{aside}."},
	{EventClanEdited, LogClan, "changed the {text} of clan {clan}."},
	{EventClanRetagged, LogClan, "changed the tag of clan {clan}, which was {text}."},
	{EventClanDisbanded, LogClan, "disbanded clan {clan}."},
	{EventLeaderNamed, LogClan, "made {target} the leader of clan {clan}."},
	{EventLeaderSucceeded, LogClan, "became the leader of clan {clan}, as its longest-standing member."},
	{EventInviteWithdrawn, LogClan, "withdrew the invitation of {target} to clan {clan}."},
	{EventInviteAccepted, LogClan, "accepted the invitation to clan {clan}."},

	{EventSiteEdited, LogAdmin, "edited the site's texts: {text}."},
	{EventPromoted, LogAdmin, "made {target} an admin, with a new admin key."},
	{EventDemoted, LogAdmin, "ended the admin power of {target}."},
	{EventBanned, LogAdmin, "banned {target}."},
	{EventBannedFor, LogAdmin, "banned {target}: {text}"},
	{EventUnbanned, LogAdmin, "lifted the ban on {target}."},
	{EventMatchVoided, LogAdmin, "voided {match}."},
	{EventRecomputeAsked, LogAdmin, "asked for all totals and ratings to be recomputed."},

	{EventServerAdded, LogServer, "asked for {server} to be checked and listed."},
	{EventServerRanked, LogServer, "ranked {server}."},
	{EventServerRankedFrom, LogServer, "ranked {server} from {text}."},
	{EventServerUnranked, LogServer, "unranked {server}."},
	{EventServerUnrankedFrom, LogServer, "unranked {server} from {text}."},
	{EventServerTrusted, LogServer, "ranked {server}{aside}, which is at a trusted address."},
	{EventServerRankedByName, LogServer, "ranked {server}, {text}."},
	{EventServerListed, LogServer, "listed {server}{aside}."},
	{EventServerListedUnchecked, LogServer, "listed {server}{aside} after a login, as the canary could not join."},
	{EventServerRefused, LogServer, "refused {server}{aside}, which takes us for the official master."},
	{EventServerSilent, LogServer, "unlisted {server}{aside}, which has gone silent."},
	{EventServerWithoutAuth, LogServer, "unlisted {server}{aside}, which is no longer seen to use our auth."},
	{EventServerMoved, LogServer, "followed {server}{aside} to a new address."},
	{EventServerKeyProved, LogServer, "accepted the first key of {server}{aside}."},
	{EventServerDistrusted, LogServer, "unranked {server}{aside}, whose address is no longer trusted."},
	{EventServerRankLapsed, LogServer, "unranked {server}{aside}, which has no key and was silent for 30 days."},

	{EventLoggedIn, LogAuth, "logged in to the lobby."},
	{EventKeyPassed, LogAuth, "passed the key test, under the nickname {text}."},
	{EventKeyUnregistered, LogAuth, "came with a key that is not registered yet."},
	{EventKeyFailed, LogAuth, "failed the key test as {text}."},
	{EventGauthPassed, LogAuth, "passed gauth as {text}."},
	{EventGauthFailed, LogAuth, "failed gauth as {text}."},
	{EventAdminKeyPassed, LogAuth, "passed the admin key test."},
	{EventAdminKeyFailed, LogAuth, "failed the admin key test."},

	{EventLobbyJoined, LogVisit, "joined the lobby."},
	{EventLobbyLeft, LogVisit, "left the lobby."},
	{EventNicknameTaken, LogVisit, "took the nickname {text}."},
	{EventEntriesLeftOut, LogVisit, "was over its limits, and left {text} out of this log."},

	{EventModeratorMade, LogAdmin, "made {target} a moderator, with a new admin key."},
	{EventModeratorEnded, LogAdmin, "ended the moderator's power of {target}."},
	{EventBannedAWhile, LogAdmin, "suspended {target} for {text}{aside}."},
	{EventBanEnded, LogAdmin, "lifted the ban on {target}, which had run its time."},
	{EventCheaterBanned, LogAdmin, "banned {target} for cheating, and took their matches out of all totals and ratings{aside}."},
	{EventCheaterUnbanned, LogAdmin, "lifted the ban on {target} for cheating, so their matches count again."},
	{EventMatchUnvoided, LogAdmin, "made {match} count again."},
	{EventAccountsMerged, LogAdmin, "merged the account {text} into {target}."},
	{EventKicked, LogAdmin, "kicked {target} out of the lobby{aside}."},
	{EventMuted, LogAdmin, "muted {target} for {text}{aside}."},
	{EventUnmuted, LogAdmin, "ended the mute of {target}."},
	{EventHidden, LogAdmin, "hid this entry."},
	{EventEntryHidden, LogAdmin, "hid entry {text} of this log: {text}"},
	{EventEntryShown, LogAdmin, "showed entry {text} of this log again."},
	{EventNameHidden, LogAdmin, "hid the name of {target}: {text}"},
	{EventNameShown, LogAdmin, "showed the name of {target} again."},
	{EventMatchHidden, LogAdmin, "hid the texts of {match}: {text}"},
	{EventMatchShown, LogAdmin, "showed the texts of {match} again."},
	{EventComplained, LogAdmin, "sent the staff report {text}."},
	{EventComplaintClosed, LogAdmin, "closed report {text}."},
	{EventServerBanned, LogAdmin, "banned {server} from the list{aside}."},
	{EventAddressBanned, LogAdmin, "banned {server} and all others at its address from the list{aside}."},
	{EventServerUnbanned, LogAdmin, "lifted the ban on {server}."},
	{EventOwnerCodeAsked, LogServer, "asked for a code to claim {server}."},
	{EventServerClaimed, LogServer, "claimed {server}."},
	{EventServerReleased, LogServer, "gave up {server}."},
	{EventServerDisowned, LogServer, "took {server} from its owner, {target}."},
	{EventRankAsked, LogServer, "asked for a rank for {server}."},
	{EventRankDeclined, LogServer, "declined the request of {target} to rank {server}{aside}."},
	{EventServerKeyReplaced, LogServer, "replaced the key of {server} with that of server {text}."},
	{EventServersJoined, LogServer, "gave {server} the history of server {text}."},

	{EventSaid, LogChat, "said: {text}"},

	{EventCommandRan, LogCommand, `ran "{text}".`},
	{EventCommandRefused, LogCommand, `tried "{text}" and was refused: {text}.`},
	{EventCommandAbandoned, LogCommand, `tried "{text}", and left before it was done.`},
}, importWordings, tournamentWordings, seriesWordings, webhookWordings)
