// Package ical writes calendars in the iCalendar format of RFC 5545.
package ical

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// ContentType is the media type of a calendar.
const ContentType = "text/calendar; charset=utf-8"

// maxLineBytes is the longest that a line may be, without its line break.
const maxLineBytes = 75

// Calendar is a feed that people subscribe to. The format asks for at least one entry, but readers take none.
type Calendar struct {
	Name    string
	Entries []Entry
}

// Entry is one appointment. Its texts may hold anything.
type Entry struct {
	// UID stays the same for as long as the entry exists, and no other entry in the world has it.
	UID              string
	Title, Text, URL string
	Start, End       time.Time
	// Changed and Sequence tell a reader which of two copies is the later.
	Changed   time.Time
	Sequence  int32
	Cancelled bool
}

// String returns the calendar as a file.
func (c Calendar) String() string {
	var w writer
	w.line("BEGIN", "VCALENDAR")
	w.line("VERSION", "2.0")
	w.line("PRODID", "-//Sauerworld//Events//EN")
	w.text("NAME", c.Name)         // RFC 7986
	w.text("X-WR-CALNAME", c.Name) // which most readers know instead
	for _, e := range c.Entries {
		w.entry(e)
	}
	w.line("END", "VCALENDAR")
	return w.String()
}

type writer struct{ strings.Builder }

func (w *writer) entry(e Entry) {
	w.line("BEGIN", "VEVENT")
	w.text("UID", e.UID)
	w.time("DTSTAMP", e.Changed)
	w.line("SEQUENCE", strconv.Itoa(int(e.Sequence)))
	w.time("DTSTART", e.Start)
	if e.End.Unix() > e.Start.Unix() {
		w.time("DTEND", e.End)
	}
	w.text("SUMMARY", e.Title)
	w.text("DESCRIPTION", e.Text)
	w.line("URL", e.URL)
	if e.Cancelled {
		w.line("STATUS", "CANCELLED")
	}
	w.line("END", "VEVENT")
}

func (w *writer) time(name string, t time.Time) { w.line(name, t.UTC().Format("20060102T150405Z")) }

var escaper = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\n", `\n`)

func (w *writer) text(name, value string) { w.line(name, escaper.Replace(value)) }

// line writes a property that has a value. It leaves out control characters, and folds between characters.
func (w *writer) line(name, value string) {
	if value == "" {
		return
	}
	length := 0
	for _, r := range name + ":" + value {
		if unicode.IsControl(r) && r != '\t' {
			continue
		}
		if length+utf8.RuneLen(r) > maxLineBytes {
			w.WriteString("\r\n ")
			length = 1
		}
		w.WriteRune(r)
		length += utf8.RuneLen(r)
	}
	w.WriteString("\r\n")
}
