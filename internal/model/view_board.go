package model

import "time"

// StandingView is a standing as of now.
type StandingView struct {
	Ladder Ladder
	// Rating is rounded. Deviation has grown with the idle days.
	Rating, Deviation int
	// Rank is 0 without one. Equal ratings share it. Ranked is the number who have one.
	Rank, Ranked int
	Missing      Missing
	// Change is that of the last RecentDays.
	Change int
	Record
	// Form holds the last five results, oldest first.
	Form       []Result
	LastPlayed time.Time
}

// Missing is what stands between a player or clan and a rank. The zero value is nothing.
type Missing struct {
	// Games and Opponents are how many more it takes.
	Games, Opponents int
	// Unsettled is set while the deviation is too high, and Idle if the last game is too long ago.
	Unsettled, Idle bool
}

// LadderQuery asks for a page of a ladder.
type LadderQuery struct {
	Ladder Ladder
	// Unranked asks for the provisional and idle instead.
	Unranked bool
	// Find names a player, or a clan on the clan ladder, whose row starts the page. It chooses
	// the ranked or unranked list by itself, and gives way to a cursor.
	Find string
	Paging
}

// LadderBoard is a page of a ladder.
type LadderBoard struct {
	Ladder   Ladder
	Unranked bool
	// Total counts the rows of all pages.
	Total int
	Page[LadderRow]
}

// LadderRow is one line of a ladder.
type LadderRow struct {
	// Account is zero on the clan ladder, and Clan on the others.
	Account Account
	Clan    Clan
	StandingView
}

// TotalsQuery asks for a page of a totals board.
type TotalsQuery struct {
	By     Metric
	Mode   Mode
	Period Period
	// Find names a player whose row starts the page. It gives way to a cursor.
	Find string
	Paging
}

// TotalsBoard is a page of a totals board.
type TotalsBoard struct {
	// MinMatches is what it takes to appear.
	MinMatches int
	// Total counts the rows of all pages.
	Total int
	Page[TotalsRow]
}

// TotalsRow is one line of a totals board, or of a map's or server's best players.
type TotalsRow struct {
	// Rank is shared by equal values.
	Rank    int
	Account Account
	Totals  Totals
}
