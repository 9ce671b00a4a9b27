package model

// The events of imported matches.
const (
	EventMatchesImported LogEvent = "matches_imported"
	EventImportTakenBack LogEvent = "import_taken_back"
	EventOpenedToGauth   LogEvent = "opened_to_gauth"
)

var importWordings = []logWording{
	{EventMatchesImported, LogAdmin, "imported {text} from a file, as import {text}."},
	{EventImportTakenBack, LogAdmin, "took back import {text}, with its {text}."},
	{EventOpenedToGauth, LogAdmin, "let gauth hand over {text} of imported players."},
}
