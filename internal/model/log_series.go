package model

// The events of challenges. An entry's clan is the one that its actor leads, and the other's tag is its first parameter.
const (
	EventChallenged         LogEvent = "challenged"
	EventChallengeAccepted  LogEvent = "challenge_accepted"
	EventChallengeDeclined  LogEvent = "challenge_declined"
	EventChallengeCalledOff LogEvent = "challenge_called_off"
)

var seriesWordings = []logWording{
	{EventChallenged, LogClan, "had clan {clan} challenge {text} to a war on {text}."},
	{EventChallengeAccepted, LogClan, "accepted for clan {clan} a war against {text} on {text}."},
	{EventChallengeDeclined, LogClan, "declined for clan {clan} a war against {text} on {text}."},
	{EventChallengeCalledOff, LogClan, "called off for clan {clan} the war against {text} on {text}."},
}
