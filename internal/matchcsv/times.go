package matchcsv

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// DateOrder says what a date such as 01/02/2024 means.
type DateOrder string

// The orders. The zero value leaves it to the file's other dates.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// earliest is before the game was made, so a number below it is no Unix time.
var earliest = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Unix()

// readings is a cell's time in Unix seconds, should days come first and should months. Either is 0 if it cannot be so.
type readings struct{ dayFirst, monthFirst int64 }

func (r readings) in(order DateOrder) int64 {
	if order == MonthFirst {
		return r.monthFirst
	}
	return r.dayFirst
}

// The layouts are of text in upper case, without commas, and with single spaces.
var (
	plainDates = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2.1.06",
		"2 Jan 2006", "2 January 2006", "2. Jan 2006", "2. January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06",
	}
	dayFirstDates   = []string{"2/1/2006", "2/1/06", "2-1-2006"}
	monthFirstDates = []string{"1/2/2006", "1/2/06", "1-2-2006"}
	clocks          = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}
	zones           = []string{"", "Z07:00", "Z0700", "Z07"}

	dateAndClock = regexp.MustCompile(`^(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]* )?(.*?)(?:(?:T| | AT )(\d\d?:\d\d.*))?$`)
	dayCount     = regexp.MustCompile(`^\d{5}([.,]\d+)?$`)
	fraction     = regexp.MustCompile(`^(\d{9,})[.,]\d+$`)
	ordinal      = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH) `)
	clockAlone   = regexp.MustCompile(`^\d\d?:\d\d`)
	plainClock   = strings.NewReplacer(" ", "", "UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-", "UTC", "Z", "GMT", "Z")
)

// parseTime reads a Unix time, or a date with or without a time of day. A date alone is its first moment in UTC.
func parseTime(cell string, separator rune, zone *time.Location) (r readings, err error) {
	const milliseconds = 100_000_000_000 // from here on
	if t, err := time.Parse(time.RFC3339, cell); err == nil {
		r = readings{t.Unix(), t.Unix()}
	} else if n, err := wholeNumber(fraction.ReplaceAllString(cell, "$1"), separator); err != nil || n < earliest {
		r = parseDate(cell, zone)
	} else if mantissa, _, short := strings.Cut(strings.ToUpper(cell), "E"); short && len(mantissa) < len("1.508097041") {
		return r, fmt.Errorf("%s has lost digits: format the column as a plain number, and save again", quoted(cell))
	} else if r = (readings{n, n}); n >= milliseconds {
		r = readings{n / 1000, n / 1000}
	}
	switch {
	case cell == "":
		return r, errEmpty
	case dayCount.MatchString(cell):
		return r, fmt.Errorf("%s looks like a spreadsheet's count of days: format the column as dates, and save again", quoted(cell))
	case max(r.dayFirst, r.monthFirst) < earliest:
		return r, fmt.Errorf("%s is not a time from the year 2000 on: write it as 2024-12-31, 2024-12-31 18:30 or in Unix seconds", quoted(cell))
	}
	return r, nil
}

func parseDate(cell string, zone *time.Location) readings {
	text := strings.Join(strings.Fields(strings.ToUpper(strings.ReplaceAll(cell, ",", " "))), " ")
	parts := dateAndClock.FindStringSubmatch(ordinal.ReplaceAllString(text, "$1 "))
	date, clock := parts[1], plainClock.Replace(parts[2])
	read := func(layouts []string) int64 {
		for _, layout := range layouts {
			if day, err := time.Parse(layout, date); err == nil {
				return timeOn(day, clock, zone)
			}
		}
		return 0
	}
	if r := (readings{read(dayFirstDates), read(monthFirstDates)}); r != (readings{}) {
		return r
	}
	at := read(plainDates)
	return readings{at, at}
}

// timeOn returns the Unix time of a time of day, which is in zone unless it names its own, or 0 if it is none.
func timeOn(day time.Time, clock string, zone *time.Location) int64 {
	if clock == "" {
		return day.Unix()
	}
	for _, zoneLayout := range zones {
		for _, layout := range clocks {
			if t, err := time.ParseInLocation(time.DateOnly+" "+layout+zoneLayout, day.Format(time.DateOnly)+" "+clock, zone); err == nil {
				return t.Unix()
			}
		}
	}
	return 0
}

// dateEvidence is what a file's dates have shown of their order: the first that can only be read
// with the day first, only with the month first, and both ways.
type dateEvidence struct{ dayFirst, monthFirst, both dateSeen }

type dateSeen struct {
	line int
	cell string
}

func (e *dateEvidence) note(r readings, line int, cell string) {
	seen := &e.both
	switch {
	case r.dayFirst == r.monthFirst:
		return
	case r.monthFirst == 0:
		seen = &e.dayFirst
	case r.dayFirst == 0:
		seen = &e.monthFirst
	}
	if seen.line == 0 {
		*seen = dateSeen{line, quoted(cell)}
	}
}

// order returns the order of the file's dates, or the line that stands against the given one, or against any.
func (e *dateEvidence) order(given DateOrder) (_ DateOrder, line int, _ error) {
	day, month := e.dayFirst, e.monthFirst
	switch {
	case day.line != 0 && month.line != 0:
		return "", month.line, fmt.Errorf("%s has the month first, but %s on line %d has the day first: write all dates one way", month.cell, day.cell, day.line)
	case day.line != 0 && given == MonthFirst:
		return "", day.line, fmt.Errorf("%s has the day first, against --dates %s", day.cell, given)
	case month.line != 0 && given == DayFirst:
		return "", month.line, fmt.Errorf("%s has the month first, against --dates %s", month.cell, given)
	case month.line != 0:
		return MonthFirst, 0, nil
	case day.line == 0 && given == "" && e.both.line != 0:
		return "", e.both.line, fmt.Errorf("the date %s is ambiguous: add --dates %s if the day comes first, or --dates %s if the month does",
			e.both.cell, DayFirst, MonthFirst)
	}
	return given, 0, nil
}
