package model

import (
	"cmp"
	"slices"
)

// Decision is what the staff have decided about an account's matches. Like a void, it is a fact that figures follow:
// the matches themselves go on naming the account as they did.
type Decision struct {
	// MergedInto is the account that has its matches now, or 0. That one is itself merged into no other.
	MergedInto int64
	// Cheated is set while it, or the account that it is merged into, is banned for cheating.
	Cheated bool
}

// Decisions is by account id.
type Decisions map[int64]Decision

// Apply makes a judged match follow the decisions. It changes neither the order of its rows nor the [Match] that it was given.
func (r Decisions) Apply(m *JudgedMatch) {
	if len(r) == 0 {
		return
	}
	merged := false
	for i := range m.Players {
		decision := r[m.Players[i].AccountID]
		m.Cheated = m.Cheated || decision.Cheated && !m.Verdict.Players[i].Watcher
		merged = merged || decision.MergedInto != 0
	}
	if !merged {
		return
	}
	facts := *m.Match
	facts.Players, m.Match = slices.Clone(facts.Players), &facts
	for i := range m.Players {
		m.Players[i].AccountID = r.current(m.Players[i].AccountID)
	}
	for i := range m.Effect.Players {
		m.Effect.Players[i].ID = r.current(m.Effect.Players[i].ID)
	}
	m.keepOneRowEach()
}

func (r Decisions) current(accountID int64) int64 { return cmp.Or(r[accountID].MergedInto, accountID) }

// keepOneRowEach leaves an account its best row of those that it played, and makes guests of the others.
func (m *JudgedMatch) keepOneRowEach() {
	rows := m.Verdict.Players
	kept := make(map[int64]int, len(rows))
	for i, p := range m.Players {
		other, twice := kept[p.AccountID]
		if !twice || p.AccountID == 0 {
			kept[p.AccountID] = i
			continue
		}
		spare := i
		if rows[other].Watcher && !rows[i].Watcher {
			kept[p.AccountID], spare = i, other
		}
		guest := &m.Players[spare]
		guest.AccountID, guest.ClanID, guest.Nick = 0, 0, cmp.Or(guest.Nick, "second account")
		if rows[spare].Rated {
			m.unrate(UnratedSamePlayer)
		}
	}
}

func (m *JudgedMatch) unrate(why Unrated) {
	v := &m.Verdict
	v.Unrated, v.Ladder, v.ClanMatch, v.Clans = why, NoLadder, false, nil
	for i := range v.Players {
		v.Players[i].Rated = false
	}
	m.Effect = Effect{Counted: m.Effect.Counted, Unrated: cmp.Or(m.Effect.Unrated, why)}
}
