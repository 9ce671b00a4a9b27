package model

import "slices"

// Sheets hold all that is derived from the matches, one subject to a sheet, so that a page reads
// a few of them whatever the length of the history. Their times are Unix seconds, and lists with
// ids are sorted by id.

// SheetKind says what a sheet holds and of whom.
type SheetKind uint8

// The kinds of sheet. The numbers are stored.
const (
	PlayerCard   SheetKind = iota // a *Card
	ClanCard                      // a *Card
	MapCard                       // a *Card
	ServerCard                    // a *Card
	PlayerCareer                  // a *Career
	ClanCareer                    // a *Career
	MapVenue                      // a *Venue
	ServerVenue                   // a *Venue
	PairDuels                     // a *Duels
	PlayerVolume                  // a *Volume
	ClanVolume                    // a *Volume
	MatchRuling                   // a *Ruling
)

// SheetKey names a sheet.
type SheetKey struct {
	Kind SheetKind
	ID   int64
}

// Of returns the key of this kind of sheet for one subject.
func (k SheetKind) Of(id int64) SheetKey { return SheetKey{Kind: k, ID: id} }

// PairKey returns the key of two accounts' duels, whichever is named first.
func PairKey(a, b int64) SheetKey { return PairDuels.Of(min(a, b)<<28 | max(a, b)) }

// VolumeKey returns the key of one of a player's or clan's volumes, which count from 0.
func VolumeKey(kind SheetKind, id, volume int64) SheetKey { return kind.Of(id<<28 | volume) }

// Sheet is one of *Card, *Career, *Volume, *Venue, *Duels and *Ruling.
type Sheet interface{ sheet() }

func (*Card) sheet()   {}
func (*Career) sheet() {}
func (*Volume) sheet() {}
func (*Venue) sheet()  {}
func (*Duels) sheet()  {}
func (*Ruling) sheet() {}

// Blank returns the sheet of a subject that has no matches.
func (k SheetKind) Blank() Sheet {
	switch k {
	case PlayerCard, ClanCard, MapCard, ServerCard:
		return new(Card)
	case PlayerCareer, ClanCareer:
		return new(Career)
	case MapVenue, ServerVenue:
		return new(Venue)
	case PlayerVolume, ClanVolume:
		return new(Volume)
	case PairDuels:
		return new(Duels)
	default:
		return new(Ruling)
	}
}

// Sheets is a set of sheets by key.
type Sheets map[SheetKey]Sheet

// SheetAt returns the sheet of a key, after adding a blank one if there is none. S is the type
// that the key's kind names.
func SheetAt[S Sheet](sheets Sheets, key SheetKey) S {
	sheet, ok := sheets[key]
	if !ok {
		sheet = key.Kind.Blank()
		sheets[key] = sheet
	}
	return sheet.(S)
}

// Card is the little that lists and boards need of a player, clan, map or server.
type Card struct {
	LastPlayed int64
	// Players counts the different accounts that have played on a map or a server.
	Players int64
	// Modes has a Mode for ID.
	Modes []Tally
	// Days covers the RecentDays up to LastPlayed, oldest first.
	Days      []DayTally
	Standings []Standing
}

// Tally is the totals that belong to one mode, map, server, ladder or account.
type Tally struct {
	ID int64
	Totals
}

// DayTally is one day's totals in one mode.
type DayTally struct {
	Day  Day
	Mode Mode
	Totals
}

// ByMode returns the card's totals in each mode from a day on. Day 0 gives all time.
func (c *Card) ByMode(from Day) (byMode [ModeCount]Totals) {
	if from == 0 {
		for i := range c.Modes {
			byMode[c.Modes[i].ID] = c.Modes[i].Totals
		}
		return byMode
	}
	for i := len(c.Days) - 1; i >= 0 && c.Days[i].Day >= from; i-- {
		byMode[c.Days[i].Mode].Add(c.Days[i].Totals)
	}
	return byMode
}

// Sum is [Card.ByMode] for one mode, or for AnyMode.
func (c *Card) Sum(mode Mode, from Day) (sum Totals) {
	byMode := c.ByMode(from)
	if mode != AnyMode {
		return byMode[mode]
	}
	for i := range byMode {
		sum.Add(byMode[i])
	}
	return sum
}

// Clone returns a card that shares no memory with c.
func (c *Card) Clone() *Card {
	clone := *c
	clone.Modes, clone.Days, clone.Standings = slices.Clone(c.Modes), slices.Clone(c.Days), slices.Clone(c.Standings)
	for i := range clone.Standings {
		s := &clone.Standings[i]
		s.Opponents, s.Form, s.Openings = slices.Clone(s.Opponents), slices.Clone(s.Form), slices.Clone(s.Openings)
	}
	return &clone
}

// Standing returns the card's standing on a ladder, or nil before the first rated game there.
func (c *Card) Standing(ladder Ladder) *Standing {
	for i := range c.Standings {
		if c.Standings[i].Ladder == ladder {
			return &c.Standings[i]
		}
	}
	return nil
}

// Standing is a player's or clan's state on one ladder, as of its last rated game.
type Standing struct {
	Ladder Ladder
	Rating Rating
	Record
	LastPlayed int64
	// Opponents holds different opponents, until there are enough for a rank.
	Opponents []int64
	// Form holds the latest results, oldest first.
	Form []Result
	// Openings holds the rating with which each day of play began, for the RecentDays up to LastPlayed.
	Openings []Opening
}

// Opening is the rating before a day's first game.
type Opening struct {
	Day    Day
	Rating int32
}

// Career is the rest of what a player's or clan's own page shows.
type Career struct {
	Maps    []Tally
	Servers []Count
	// Rivals are the opponents met in duels, or in clan matches.
	Rivals []Rival
	Charts []Chart
	// Form holds the latest results, oldest first.
	Form []Outcome
	// Streak counts wins in a row, or losses if it is negative.
	Streak, BestStreak int64
	// BestWins is strongest opponent first.
	BestWins []BestWin
	// Pairings counts the rated games on PairingDay of each line-up in which this subject has the lowest id.
	PairingDay Day
	Pairings   []Count
	// Appearances lists all matches, counted or not, since those of the last of Volumes.
	Volumes     int64
	Appearances []Appearance
}

// Volume is a stretch of a career's appearances, put aside so that no report has to rewrite it.
type Volume struct {
	Appearances []Appearance
}

// Appearance is a match that a player, or any member of a clan, took part in.
type Appearance struct {
	MatchID int32
	// Team is the player's place in the match's Teams, from 1, or 0 for none. It is 0 for a clan.
	Team   int16
	Result Result
}

// Chart returns the history on a ladder, or nil before the first rated game there.
func (c *Career) Chart(ladder Ladder) *Chart {
	for i := range c.Charts {
		if c.Charts[i].Ladder == ladder {
			return &c.Charts[i]
		}
	}
	return nil
}

// Count is the number of matches that belong to an id.
type Count struct {
	ID, Matches int64
}

// Rival is the record against one opponent.
type Rival struct {
	ID int64
	Record
}

// Outcome is a result and the match that it came from.
type Outcome struct {
	MatchID int64
	Result  Result
}

// BestWin is a rated win over an opponent whose rating had settled.
type BestWin struct {
	MatchID, OpponentID int64
	Ladder              Ladder
	// Rating is the opponent's, before the match.
	Rating int32
}

// Chart is the history of one rating, oldest first. Older points are thinned out, but never the peak.
type Chart struct {
	Ladder Ladder
	Points []Point
}

// Point is a rating after one match, rounded.
type Point struct {
	MatchID, At int64
	Rating      int32
	Deviation   int16
	Provisional bool
}

// Peak returns the first of the highest points that are not provisional, or nil.
func (c Chart) Peak() *Point {
	var peak *Point
	for i := range c.Points {
		if p := &c.Points[i]; !p.Provisional && (peak == nil || p.Rating > peak.Rating) {
			peak = p
		}
	}
	return peak
}

// Venue is the rest of what a map's or server's own page shows.
type Venue struct {
	// Days has a Day for ID, and covers the year up to the last match.
	Days []Count
	// Hours counts matches by the UTC hour in which they ended.
	Hours [24]int64
	// Maps is kept for a server.
	Maps []Count
	// Leaders is a map's players with the most wins, or a server's with the most matches, best first.
	Leaders []Tally
	// Feats is kept for a map.
	Feats []Feat
}

// Feat is the best single-match score of one kind in one mode.
type Feat struct {
	Mode Mode
	// Flags says that Value counts flags, not frags.
	Flags              bool
	Value              int64
	AccountID, MatchID int64
}

// Duels is the duels between two accounts. Results are those of the lower id.
type Duels struct {
	Low, High     Totals
	Ladders, Maps []Rival
	// Form holds the latest results, oldest first.
	Form []Outcome
}

// Ruling is what the ratings made of a match that fits a ladder.
type Ruling struct {
	// Capped is set if the pairing had used up its rated games of the day.
	Capped  bool
	Players []Forecast
	Clans   []Forecast
}

// Forecast is one player's or clan's rating around one match.
type Forecast struct {
	ID int64
	// WinChance runs from 0 to 1.
	WinChance float64
	// Before and After are rounded, and equal if the match is unrated.
	Before, After int32
}
