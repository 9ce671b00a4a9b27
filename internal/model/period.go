package model

import "time"

// Day is a UTC day, counted from 1970.
type Day int64

// SecondsPerDay is the length of a [Day].
const SecondsPerDay = 24 * 60 * 60

// DayOf returns the day that t falls in.
func DayOf(t time.Time) Day { return Day(t.Unix() / SecondsPerDay) }

// Time returns the day's first moment.
func (d Day) Time() time.Time { return UnixTime(int64(d) * SecondsPerDay) }

// UnixTime returns the UTC time of Unix seconds, where 0 stands for never and gives the zero time.
func UnixTime(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// Period is a stretch of whole UTC days that ends with today.
type Period uint8

// The periods.
const (
	AllTime Period = iota
	Today
	Week
	Month

	PeriodCount = 4
)

// RecentDays is the length of the longest period short of all time.
const RecentDays = 30

// Periods returns the periods in the order that pages offer them.
func Periods() []Period { return []Period{Today, Week, Month, AllTime} }

// String returns the period's name in addresses and the API.
func (p Period) String() string { return [...]string{"all", "today", "7d", "30d"}[p] }

// Title returns the period's name on a page.
func (p Period) Title() string { return [...]string{"all time", "today", "7 days", "30 days"}[p] }

// Start returns the period's first day.
func (p Period) Start(today Day) Day {
	if p == AllTime {
		return 0
	}
	return today + 1 - [...]Day{Today: 1, Week: 7, Month: RecentDays}[p]
}
