package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// unknownWording stands in for an event that a newer release has written.
var unknownWording = logWording{text: "did something that this release has no words for."}

func (e LogEvent) wording() logWording {
	if i := slices.IndexFunc(logWordings, func(w logWording) bool { return w.event == e }); i >= 0 {
		return logWordings[i]
	}
	return unknownWording
}

// Kind returns the kind of the event's entries, or "" if no new entry may have this event.
func (e LogEvent) Kind() LogKind { return e.wording().kind }

// LogPart is a piece of an entry's sentence.
type LogPart struct {
	Text  string
	Names LogNames
}

// LogNames says what a [LogPart] is the name of.
type LogNames uint8

// The things that a part may name. What someone typed never names anything.
const (
	NamesNothing LogNames = iota
	NamesAccount
	NamesClan
	NamesServer
	NamesMatch
	NamesTournament
)

// Sentence returns the entry as it is read.
func (e LogEntry) Sentence() string {
	var sentence strings.Builder
	for _, part := range e.Parts() {
		sentence.WriteString(part.Text)
	}
	return sentence.String()
}

// Parts returns the entry's sentence in pieces, so that its names can become links.
func (e LogEntry) Parts() []LogPart {
	parts := append(make([]LogPart, 0, 8), namePart(NamesAccount, e.ActorID, e.Actor, "A deleted account"), LogPart{Text: " "})
	params := e.Params
	for rest := e.Event.wording().text; rest != ""; {
		var token string
		token, rest = nextToken(rest)
		part := e.part(token)
		if token == "{text}" || token == "{aside}" {
			part.Text = ""
			if len(params) > 0 {
				part.Text, params = params[0], params[1:]
			}
			if token == "{aside}" && part.Text != "" {
				part.Text = " (" + part.Text + ")"
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// nextToken splits a placeholder, or the words before the next one, off a wording.
func nextToken(wording string) (token, rest string) {
	end := strings.IndexByte(wording, '{')
	switch end {
	case -1:
		end = len(wording)
	case 0:
		end = strings.IndexByte(wording, '}') + 1
	}
	return wording[:end], wording[end:]
}

// part spells a token that takes no parameter.
func (e LogEntry) part(token string) LogPart {
	switch token {
	case "{actor}":
		return namePart(NamesAccount, e.ActorID, e.Actor, "a deleted account")
	case "{target}":
		return namePart(NamesAccount, e.TargetID, e.Target, "a deleted account")
	case "{clan}":
		return namePart(NamesClan, e.ClanID, e.Clan, "(now deleted)")
	case "{server}":
		return LogPart{"server " + strconv.FormatInt(e.ServerID, 10), NamesServer}
	case "{match}":
		return LogPart{"match " + strconv.FormatInt(e.MatchID, 10), NamesMatch}
	case "{event}":
		return namePart(NamesTournament, e.TournamentID, e.Tournament, "a deleted event")
	case "{team}", "{captain}":
		return e.entrantPart(token)
	}
	return LogPart{Text: token}
}

func namePart(names LogNames, id int64, name, deleted string) LogPart {
	if id == 0 {
		return LogPart{Text: cmp.Or(name, deleted)}
	}
	return LogPart{name, names}
}

// WithText returns the entry with the event, numbers and parameters for which its sentence, after the
// actor's name, is exactly text. It needs the entry's kind and names. If no event fits, that is [EventVerbatim].
func (e LogEntry) WithText(text string) LogEntry {
	for _, w := range logWordings {
		if w.kind != e.Kind {
			continue
		}
		if fitted, ok := e.fit(w.text, text); ok {
			fitted.Event = w.event
			return fitted
		}
	}
	e.Event, e.Params = EventVerbatim, []string{text}
	return e
}

// fit fills in the entry so that wording spells text, and reports whether that can be done.
func (e LogEntry) fit(wording, text string) (LogEntry, bool) {
	if wording == "" {
		return e, text == ""
	}
	token, rest := nextToken(wording)
	switch token {
	case "{text}":
		return e.fitParam(rest, text, 0)
	case "{aside}":
		if inner, ok := strings.CutPrefix(text, " ("); ok {
			return e.fitParam(")"+rest, inner, 1)
		}
		e.Params = append(slices.Clip(e.Params), "")
		return e.fit(rest, text)
	case "{server}":
		e.ServerID = numberAfter("server ", text)
	case "{match}":
		e.MatchID = numberAfter("match ", text)
	}
	if text, ok := strings.CutPrefix(text, e.part(token).Text); ok {
		return e.fit(rest, text)
	}
	return e, false
}

// fitParam takes the shortest parameter, of at least minLen bytes, after which the rest of the wording fits.
func (e LogEntry) fitParam(rest, text string, minLen int) (LogEntry, bool) {
	e.Params = append(slices.Clip(e.Params), "")
	if rest == "" {
		minLen = max(minLen, len(text))
	}
	for n := minLen; n <= len(text); n++ {
		e.Params[len(e.Params)-1] = text[:n]
		if fitted, ok := e.fit(rest, text[n:]); ok {
			return fitted, true
		}
	}
	return e, false
}

// numberAfter returns the number that follows a prefix in text, or 0.
func numberAfter(prefix, text string) int64 {
	text = strings.TrimPrefix(text, prefix)
	n, _ := strconv.ParseInt(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))], 10, 64)
	return n
}
