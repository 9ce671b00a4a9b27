package stats

import (
	"cmp"
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

const (
	// MinMapMatches is what it takes to be among a map's best players.
	MinMapMatches = 5
	// leadersKept is more than a page shows, since some may be banned later.
	leadersKept = 20
	daysKept    = 366
)

// enterVenue counts a match on the sheets of its map or server.
func (l ledger) enterVenue(m *model.Match, card, venue model.SheetKind, id int64) *model.Venue {
	var sum model.Totals
	for i := range m.Players {
		sum.Add(m.Players[i].Totals(model.NoResult))
	}
	sum.Matches = 1
	addToCard(l.card(card, id), m, sum)

	v := model.SheetAt[*model.Venue](l.sheets, venue.Of(id))
	today := int64(model.DayOf(m.EndedAt))
	dropWhile(&v.Days, func(d *model.Count) bool { return d.ID <= today-daysKept })
	entry(&v.Days, today, countID).Matches++
	v.Hours[m.EndedAt.UTC().Hour()]++
	return v
}

// enterVisit tells a match's map and server about one player, whose totals there now are onMap and onServer.
func (l ledger) enterVisit(m *model.Match, p *model.Participant, place, server *model.Venue, onMap model.Totals, onServer int64) {
	if onMap.Matches == 1 {
		l.card(model.MapCard, m.MapID).Players++
	}
	if onServer == 1 {
		l.card(model.ServerCard, m.ServerID).Players++
	}
	if onMap.Matches >= MinMapMatches {
		offerLeader(place, model.Tally{ID: p.AccountID, Totals: onMap})
	}
	offerLeader(server, model.Tally{ID: p.AccountID, Totals: model.Totals{Matches: onServer}})

	offerFeat(place, model.Feat{Mode: m.Mode, Value: int64(p.Frags), AccountID: p.AccountID, MatchID: m.ID})
	if m.Mode.FlagName() != "" {
		offerFeat(place, model.Feat{Mode: m.Mode, Flags: true, Value: int64(p.Flags), AccountID: p.AccountID, MatchID: m.ID})
	}
}

// offerLeader keeps the list exact without looking at anyone else, because wins and matches only grow.
func offerLeader(v *model.Venue, t model.Tally) {
	better := func(other *model.Tally) bool {
		return cmp.Or(cmp.Compare(t.Wins, other.Wins), cmp.Compare(t.Matches, other.Matches)) > 0
	}
	if len(v.Leaders) == leadersKept && !better(&v.Leaders[leadersKept-1]) {
		return
	}
	v.Leaders = slices.DeleteFunc(v.Leaders, func(other model.Tally) bool { return other.ID == t.ID })
	at := len(v.Leaders)
	for at > 0 && better(&v.Leaders[at-1]) {
		at--
	}
	v.Leaders = slices.Insert(v.Leaders, at, t)
	v.Leaders = v.Leaders[:min(len(v.Leaders), leadersKept)]
}

// offerFeat leaves a record with whoever set it first.
func offerFeat(v *model.Venue, feat model.Feat) {
	if feat.Value <= 0 {
		return
	}
	for i := range v.Feats {
		if old := &v.Feats[i]; old.Mode == feat.Mode && old.Flags == feat.Flags {
			if feat.Value > old.Value {
				*old = feat
			}
			return
		}
	}
	v.Feats = append(v.Feats, feat)
}
