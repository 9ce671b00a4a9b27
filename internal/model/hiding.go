package model

import (
	"slices"
	"strconv"
	"strings"
)

// HiddenText stands for text that the staff have hidden.
const HiddenText = "[hidden]"

// HidingKind says what a [Hiding] is of. Its value is stored.
type HidingKind string

// The things that can be hidden.
const (
	HiddenEntry HidingKind = "entry" // an entry of the log
	HiddenName  HidingKind = "name"  // an account's name
	HiddenMatch HidingKind = "match" // a match's map, nicknames and teams
)

// Hiding is something that the staff have taken out of public view. What is stored of it stays, so this can be undone.
type Hiding struct {
	Kind HidingKind
	// ID is that of the entry, the account or the match.
	ID int64
	// Name is the hidden name of an account.
	Name string
}

// nickLen is where the game cuts a nickname.
const nickLen = 15

// HiddenNames is names that no public text may hold.
type HiddenNames []string

// With returns the names with one more, and with the nickname that the game would make of it.
func (h HiddenNames) With(name string) HiddenNames {
	h = append(h, FoldName(name))
	if len(name) > nickLen {
		h = append(h, FoldName(name[:nickLen]))
	}
	return h
}

// Mask returns text with [HiddenText] in place of each name that stands as a word of its own, in any case.
func (h HiddenNames) Mask(text string) string {
	if len(h) == 0 {
		return text
	}
	folded := FoldName(text)
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if n := h.longestAt(folded, at); n > 0 {
			masked.WriteString(text[copied:at] + HiddenText)
			copied, at = at+n, at+n-1
		}
	}
	if copied == 0 {
		return text
	}
	return masked.String() + text[copied:]
}

func (h HiddenNames) longestAt(folded string, at int) (longest int) {
	for _, name := range h {
		if strings.HasPrefix(folded[at:], name) && !insideWord(folded, at) && !insideWord(folded, at+len(name)) {
			longest = max(longest, len(name))
		}
	}
	return longest
}

// insideWord reports whether a place in folded text has a letter or digit on both sides.
func insideWord(folded string, at int) bool {
	inWord := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	return at > 0 && at < len(folded) && inWord(folded[at-1]) && inWord(folded[at])
}

// Hidden returns what is shown in place of an entry that the staff have hidden.
func (e LogEntry) Hidden() LogEntry {
	return LogEntry{ID: e.ID, At: e.At, Kind: e.Kind, Event: EventHidden, Actor: ActorStaff}
}

// Masked returns the entry without those names in its texts.
func (e LogEntry) Masked(names HiddenNames) LogEntry {
	if len(names) == 0 {
		return e
	}
	if e.ActorID == 0 {
		e.Actor = names.Mask(e.Actor)
	}
	if e.TargetID == 0 {
		e.Target = names.Mask(e.Target)
	}
	e.Params = slices.Clone(e.Params)
	for i := range e.Params {
		e.Params[i] = names.Mask(e.Params[i])
	}
	return e
}

// WithoutTexts returns a copy of the match that has nothing which its server or players chose to write.
func (m Match) WithoutTexts() *Match {
	teams := m.Teams
	team := func(name string) string {
		at := slices.IndexFunc(teams, func(t Team) bool { return t.Name == name })
		switch {
		case name == "", name == "good", name == "evil":
			return name
		case at < 0:
			return HiddenText
		}
		return "team " + strconv.Itoa(at+1)
	}
	m.Map, m.Polls, m.Teams, m.Players = HiddenText, nil, slices.Clone(teams), slices.Clone(m.Players)
	for i := range m.Teams {
		m.Teams[i].Name = team(m.Teams[i].Name)
	}
	for i := range m.Players {
		p := &m.Players[i]
		if p.Team, p.Nick = team(p.Team), HiddenText; p.AccountID != 0 {
			p.Nick = ""
		}
	}
	return &m
}
