package model

// What the log tells of events and their organisers.
const (
	EventOrganiserMade  LogEvent = "organiser_made"
	EventOrganiserEnded LogEvent = "organiser_ended"

	EventTournamentMade      LogEvent = "event_made"
	EventTournamentEdited    LogEvent = "event_edited"
	EventTournamentHandedOn  LogEvent = "event_handed_on"
	EventTournamentCancelled LogEvent = "event_cancelled"
	EventTournamentRestored  LogEvent = "event_restored"
	EventTournamentStarted   LogEvent = "event_started"
	EventTournamentUnstarted LogEvent = "event_unstarted"
	EventTournamentWon       LogEvent = "event_won"
	EventTournamentUnwon     LogEvent = "event_without_winner"
	EventTournamentResumed   LogEvent = "event_resumed"
	EventSeedMoved           LogEvent = "seed_moved"
	EventSeededByRating      LogEvent = "seeded_by_rating"

	EventEntered        LogEvent = "entered"
	EventTeamRenamed    LogEvent = "team_renamed"
	EventTeamNameHidden LogEvent = "team_name_hidden"
	EventTeamNameShown  LogEvent = "team_name_shown"
	EventTeamInvited    LogEvent = "team_invited"
	EventTeamJoined     LogEvent = "team_joined"
	EventTeamDeclined   LogEvent = "team_declined"
	EventTeamLeft       LogEvent = "team_left"
	EventTeamDropped    LogEvent = "team_dropped"
	EventCheckedIn      LogEvent = "checked_in"
	EventCheckInUndone  LogEvent = "check_in_undone"
	EventWithdrew       LogEvent = "withdrew"
	EventDisqualified   LogEvent = "disqualified"
	EventReinstated     LogEvent = "reinstated"
	EventEntrantOut     LogEvent = "entrant_out"
	EventEntrantKeptOut LogEvent = "entrant_kept_out"

	EventMapStruck       LogEvent = "map_struck"
	EventVetoRestarted   LogEvent = "veto_restarted"
	EventWalkover        LogEvent = "walkover"
	EventNeitherCame     LogEvent = "neither_came"
	EventResultCorrected LogEvent = "result_corrected"
	EventRulingUndone    LogEvent = "ruling_undone"
	EventGameCounted     LogEvent = "game_counted"
	EventGameDetached    LogEvent = "game_detached"
	EventGameVoid        LogEvent = "game_void"
	EventGameUpheld      LogEvent = "game_upheld"
	EventGameReplayed    LogEvent = "game_replayed"
)

// entrantPart spells the two halves of an entrant, whose captain is the target. A team goes by its captain,
// so that the log holds no team's name that the staff might have to hide.
func (e LogEntry) entrantPart(token string) LogPart {
	own := e.TargetID != 0 && e.TargetID == e.ActorID
	switch {
	case token == "{captain}" && !own:
		return e.part("{target}")
	case token == "{captain}", !own && !e.OfTeams:
		return LogPart{}
	case !own:
		return LogPart{Text: "the team of "}
	case e.OfTeams:
		return LogPart{Text: "their team"}
	}
	return LogPart{Text: "themselves"}
}

// tournamentWordings have more placeholders: {event} is the event's title, and {team}{captain} an entrant.
var tournamentWordings = []logWording{
	{EventOrganiserMade, LogAdmin, "made {target} an organiser, with a new admin key."},
	{EventOrganiserEnded, LogAdmin, "ended the organiser's power of {target}."},

	{EventTournamentMade, LogTournament, "announced {event}."},
	{EventTournamentEdited, LogTournament, "changed the {text} of {event}."},
	{EventTournamentHandedOn, LogTournament, "made {target} the organiser of {event}."},
	{EventTournamentCancelled, LogTournament, "cancelled {event}{aside}."},
	{EventTournamentRestored, LogTournament, "took back the cancellation of {event}."},
	{EventTournamentStarted, LogTournament, "started {event} with {text}."},
	{EventTournamentUnstarted, LogTournament, "took back the start of {event}."},
	{EventTournamentWon, LogTournament, "declared {team}{captain} the winner of {event}."},
	{EventTournamentUnwon, LogTournament, "ended {event} without a winner, since nobody was left."},
	{EventTournamentResumed, LogTournament, "reopened {event}, which has a pairing to be played again."},
	{EventSeedMoved, LogTournament, "made {team}{captain} seed {text} of {event}."},
	{EventSeededByRating, LogTournament, "seeded {event} by rating again."},

	{EventEntered, LogTournament, "entered {event}{aside}."},
	{EventTeamRenamed, LogTournament, "renamed {team}{captain} in {event}."},
	{EventTeamNameHidden, LogTournament, "hid the name of {team}{captain} in {event}{aside}."},
	{EventTeamNameShown, LogTournament, "showed the name of {team}{captain} in {event} again."},
	{EventTeamInvited, LogTournament, "invited {target} into a team in {event}."},
	{EventTeamJoined, LogTournament, "joined {team}{captain} in {event}."},
	{EventTeamDeclined, LogTournament, "declined to join {team}{captain} in {event}."},
	{EventTeamLeft, LogTournament, "left a team in {event}."},
	{EventTeamDropped, LogTournament, "took {target} off a team in {event}."},
	{EventCheckedIn, LogTournament, "checked {team}{captain} in for {event}."},
	{EventCheckInUndone, LogTournament, "took back the check-in of {team}{captain} for {event}."},
	{EventWithdrew, LogTournament, "withdrew {team}{captain} from {event}."},
	{EventDisqualified, LogTournament, "disqualified {team}{captain} from {event}{aside}."},
	{EventReinstated, LogTournament, "put {team}{captain} back in {event}."},
	{EventEntrantOut, LogTournament, "took {team}{captain} out of {event}{aside}."},
	{EventEntrantKeptOut, LogTournament, "left {team}{captain} out of {event} after the ban, since later rounds have been played."},

	{EventMapStruck, LogTournament, "struck {text} in {event}{aside}."},
	{EventVetoRestarted, LogTournament, "had a veto of {event}{aside} begin again at {text}."},
	{EventWalkover, LogTournament, "gave {team}{captain} a walkover in {event}{aside}."},
	{EventNeitherCame, LogTournament, "ruled that neither side came to a pairing of {event}{aside}."},
	{EventResultCorrected, LogTournament, "set a result in {event}{aside} to {text} for {team}{captain}."},
	{EventRulingUndone, LogTournament, "took back a ruling in {event}{aside}."},
	{EventGameCounted, LogTournament, "counted {match} for {event}{aside}."},
	{EventGameDetached, LogTournament, "detached {match} from {event}{aside}."},
	{EventGameVoid, LogTournament, "took {match} out of {event}{aside}, since it is void."},
	{EventGameUpheld, LogTournament, "let {match} stand in {event}{aside} although it is void, since later rounds have been played."},
	{EventGameReplayed, LogTournament, "left {match} out of {event}{aside} although it is void no longer, since others have been played in its place."},
}
