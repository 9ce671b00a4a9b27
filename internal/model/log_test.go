package model

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachEventHasItsOwnWording(t *testing.T) {
	files, _ := filepath.Glob("log_*.go")
	var declared [][]string
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		declared = append(declared, regexp.MustCompile(`LogEvent = "(\w+)"`).FindAllStringSubmatch(string(source), -1)...)
	}
	if len(declared) != len(logWordings) {
		t.Errorf("%d events and %d wordings", len(declared), len(logWordings))
	}
	for _, match := range declared {
		e := LogEntry{Event: LogEvent(match[1]), Actor: "pix", Target: "miu", Clan: "SW", ServerID: 7, MatchID: 9, Params: []string{"one", "two"}}
		if e.Kind = e.Event.Kind(); e.Event == EventVerbatim {
			continue
		}
		text := strings.TrimPrefix(e.Sentence(), "pix ")
		read := LogEntry{Kind: e.Kind, Actor: "pix", Target: "miu", Clan: "SW"}.WithText(text)
		if !e.Kind.Valid() || len(e.Event) > 32 || strings.ContainsAny(text, "{}") || read.Event != e.Event {
			t.Errorf("%s, of the kind %q, is worded %q, which reads as %s", e.Event, e.Kind, text, read.Event)
		}
	}
}

func TestOnlyIDsBecomeLinks(t *testing.T) {
	e := LogEntry{Event: EventBannedFor, Actor: "Visitor miu", TargetID: 2, Target: "miu", Params: []string{"miu {actor}"}}
	want := []LogPart{{Text: "Visitor miu"}, {Text: " "}, {Text: "banned "}, {"miu", NamesAccount}, {Text: ": "}, {Text: "miu {actor}"}}
	if got := e.Parts(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzWithTextKeepsTheSentence(f *testing.F) {
	for _, w := range logWordings {
		f.Add(string(w.kind), LogEntry{Event: w.event, Actor: "a", Target: "a b", Params: []string{") .", `"`}}.Sentence()[2:])
	}
	f.Fuzz(func(t *testing.T, kind, text string) {
		if e := (LogEntry{Kind: LogKind(kind), Actor: "a", Target: "a b"}).WithText(text); e.Sentence() != "a "+text {
			t.Errorf("%q reads as %q, by %s", text, e.Sentence(), e.Event)
		}
	})
}
