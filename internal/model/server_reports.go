package model

// Reports is what a server sends us of its games.
type Reports uint8

// The kinds of report.
const (
	ReportsNothing Reports = iota // or nothing yet
	ReportsScores                 // stats lines
	ReportsRecords
)

// String returns the kind as the API spells it.
func (r Reports) String() string { return [...]string{"nothing", "scores", "records"}[r] }

// Reports returns what the server sends. Only one that sends records has a key.
func (s Server) Reports() Reports {
	switch {
	case s.Key != "":
		return ReportsRecords
	case !s.ReportAt.IsZero():
		return ReportsScores
	default:
		return ReportsNothing
	}
}

// Counts reports whether a game that is played on the server can count: it is ranked, it reports, and players can log in.
func (s Server) Counts() bool {
	refusesLogins := s.Canary.Verdict == VerdictUnsafe || s.State() == ServerNoAuth
	return s.Ranked && !s.Lobby && s.Tenure != Retired && s.Reports() != ReportsNothing && !refusesLogins
}

// Mod returns the program that the server runs, which is known only while it is online.
func (s Server) Mod() Mod {
	if s.Live == nil || s.Lobby {
		return ModUnknown
	}
	return s.Live.Mod
}
