package model

import (
	"slices"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// Erased stands where an erased account's name or nickname was.
const Erased = "[erased]"

// VisitorPrefix comes before a guest's nickname as the actor of a log entry.
const VisitorPrefix = "Visitor "

// Erasure is an account that has been erased, and the words that are still to be taken out of what is stored.
type Erasure struct {
	AccountID int64     `json:"-"`
	At        time.Time `json:"-"`
	// Anywhere holds the folded words to take out of anyone's text.
	Anywhere []string
	// Alone holds those that go only where they are a whole text, or in the account's own words.
	// Anyone can take any nickname, and must not be able to blank out the log by erasing many.
	Alone []string
}

// Pending reports whether stored texts may still hold the words.
func (e Erasure) Pending() bool { return len(e.Anywhere)+len(e.Alone) > 0 }

// Text returns someone's text without the words.
func (e Erasure) Text(text string) string {
	if slices.Contains(e.Alone, FoldName(text)) {
		return Erased
	}
	return withoutWords(text, e.Anywhere)
}

// Nick returns a nickname, or [Erased] if it holds one of the words.
func (e Erasure) Nick(nick string) string {
	if e.Text(nick) != nick {
		return Erased
	}
	return nick
}

// Entry returns a log entry without the words, and whether it had any.
func (e Erasure) Entry(entry LogEntry) (LogEntry, bool) {
	before, own := entry, entry.ActorID == e.AccountID
	if nick, guest := strings.CutPrefix(entry.Actor, VisitorPrefix); guest && e.Nick(nick) != nick {
		entry.Actor = VisitorPrefix + Erased
	}
	if nick, guest := strings.CutPrefix(entry.Target, guestTitle); guest && e.Nick(nick) != nick {
		entry.Target = guestTitle + Erased
	}
	entry.Actor, entry.Target = e.name(entry.ActorID, entry.Actor), e.name(entry.TargetID, entry.Target)
	entry.Params = slices.Clone(entry.Params)
	for i, param := range entry.Params {
		switch {
		case own && entry.Event.NamesActor():
			entry.Params[i] = Erased
		case own:
			entry.Params[i] = withoutWords(e.Text(param), e.Alone)
		default:
			entry.Params[i] = e.Text(param)
		}
	}
	return entry, entry.Actor != before.Actor || entry.Target != before.Target || !slices.Equal(entry.Params, before.Params)
}

// name takes the words out of a name that had no account, and leaves other accounts' and the fixed actors' alone.
func (e Erasure) name(id int64, name string) string {
	if id != 0 && id != e.AccountID || strings.Contains(name, " ") {
		return name
	}
	return e.Nick(name)
}

// Record takes the account's nicknames out of a record, and the words out of its guests'.
func (e Erasure) Record(rec *record.Record) {
	for i := range rec.Players {
		p := &rec.Players[i]
		switch {
		case p.Account == e.AccountID:
			p.Nick = Erased
			// The same player may have connected before, without logging in.
			for same := p.Same; same.IsPlayer() && rec.Players[same].Account == 0; same = rec.Players[same].Same {
				rec.Players[same].Nick = Erased
			}
		case p.Account != 0, p.Bot:
		case p.Same.IsPlayer() && rec.Players[p.Same].Nick == Erased:
			p.Nick = Erased
		default:
			p.Nick = e.Nick(p.Nick)
		}
	}
}

// withoutWords replaces each of the folded words, in any case, unless it is part of a longer run of letters and digits.
func withoutWords(text string, words []string) string {
	folded := FoldName(text)
	for _, word := range words {
		if word == "" {
			continue
		}
		for from := 0; ; {
			i := strings.Index(folded[from:], word)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(word)
			if from = start + 1; !joined(folded, start) && !joined(folded, end) && !withinErased(folded, start, end) {
				text, folded, from = text[:start]+Erased+text[end:], folded[:start]+Erased+folded[end:], start+len(Erased)
			}
		}
	}
	return text
}

// withinErased reports whether a part of a text lies inside an [Erased].
func withinErased(text string, start, end int) bool {
	return end-start <= len(Erased) && strings.Contains(text[max(0, end-len(Erased)):min(len(text), start+len(Erased))], Erased)
}

// joined reports whether a folded text has a letter or digit on both sides of a place.
func joined(folded string, at int) bool {
	plain := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	return at > 0 && at < len(folded) && plain(folded[at-1]) && plain(folded[at])
}

// NamesActor reports whether the event's parameter is a nickname or a former name of its actor.
func (e LogEvent) NamesActor() bool {
	return e == EventKeyPassed || e == EventNicknameTaken || e == EventGauthPassed || e == EventRenamed
}
