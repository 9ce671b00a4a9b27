package ical_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/sauerworld/sauerworld/internal/ical"
)

func TestCalendar(t *testing.T) {
	start := time.Date(2027, 3, 6, 20, 0, 0, 0, time.FixedZone("CET", 3600))
	got := ical.Calendar{Name: "Cups, leagues", Entries: []ical.Entry{
		{UID: "1@a", Title: "Cup", URL: "https://a/1?b,c", Start: start, End: start.Add(time.Hour), Changed: start.AddDate(0, 0, -1), Sequence: 3},
		{UID: "2@a", Title: "a;b\\n", Text: "one\r\nEND:VEVENT\x00\r\xff", Start: start, End: start, Changed: start, Cancelled: true},
	}}.String()
	want := `BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Sauerworld//Events//EN
NAME:Cups\, leagues
X-WR-CALNAME:Cups\, leagues
BEGIN:VEVENT
UID:1@a
DTSTAMP:20270305T190000Z
SEQUENCE:3
DTSTART:20270306T190000Z
DTEND:20270306T200000Z
SUMMARY:Cup
URL:https://a/1?b,c
END:VEVENT
BEGIN:VEVENT
UID:2@a
DTSTAMP:20270306T190000Z
SEQUENCE:0
DTSTART:20270306T190000Z
SUMMARY:a\;b\\n
DESCRIPTION:one\nEND:VEVENT�
STATUS:CANCELLED
END:VEVENT
END:VCALENDAR
`
	if diff := cmp.Diff(strings.ReplaceAll(want, "\n", "\r\n"), got); diff != "" {
		t.Error(diff)
	}
}

func TestLongLinesFoldBetweenCharacters(t *testing.T) {
	for padding := range 8 {
		title := strings.Repeat("x", padding) + strings.Repeat("Я€🏆 ", 40)
		file := ical.Calendar{Entries: []ical.Entry{{Title: title}}}.String()
		for line := range strings.SplitSeq(file, "\r\n") {
			if len(line) > 75 || !utf8.ValidString(line) {
				t.Errorf("a line of %d bytes: %q", len(line), line)
			}
		}
		if !strings.Contains(strings.ReplaceAll(file, "\r\n ", ""), "\r\nSUMMARY:"+title+"\r\n") {
			t.Errorf("unfolding does not give the title back: %q", file)
		}
	}
}
