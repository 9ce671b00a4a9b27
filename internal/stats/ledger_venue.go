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

// enterVenues counts a match for its server and, if it counts at all, for its map.
func (l *ledger) enterVenues(m *model.Match, g *game) {
	if m.Void {
		return
	}
	var sum model.Totals
	for i := range m.Players {
		sum.Add(m.Players[i].Totals(model.NoResult))
	}
	sum.Matches = 1
	count := func(card *model.Card, v *model.Venue) {
		addToCard(card, g, sum)
		today := int64(g.day())
		dropWhile(&v.Days, func(d *model.Count) bool { return d.ID <= today-daysKept })
		entry(&v.Days, today, countID).Matches++
		v.Hours[m.EndedAt.UTC().Hour()]++
	}

	server := l.venue(model.ServerVenue, m.ServerID)
	count(l.card(model.ServerCard, m.ServerID), server)
	entry(&server.Maps, m.MapID, countID).Matches++
	if !g.counted {
		return
	}
	place := l.venue(model.MapVenue, m.MapID)
	count(l.card(model.MapCard, m.MapID), place)
	for i := range m.Players {
		if p := &m.Players[i]; p.AccountID != 0 {
			offerFeat(place, model.Feat{Mode: m.Mode, Value: int64(p.Frags), AccountID: p.AccountID, MatchID: m.ID})
			if m.Mode.FlagName() != "" {
				offerFeat(place, model.Feat{Mode: m.Mode, Flags: true, Value: int64(p.Flags), AccountID: p.AccountID, MatchID: m.ID})
			}
		}
	}
}

func (l *ledger) venue(kind model.SheetKind, id int64) *model.Venue {
	return model.SheetAt[*model.Venue](l.sheets, kind.Of(id))
}

// postVisit tells a game's map and server about one player, whose totals there now are onMap and onServer.
func (l *ledger) postVisit(accountID int64, g *game, onMap model.Totals, onServer int64) {
	if onMap.Matches == 1 {
		l.card(model.MapCard, g.mapID).Players++
	}
	if onServer == 1 {
		l.card(model.ServerCard, g.serverID).Players++
	}
	if onMap.Matches >= MinMapMatches {
		offerLeader(l.venue(model.MapVenue, g.mapID), model.Tally{ID: accountID, Totals: onMap})
	}
	offerLeader(l.venue(model.ServerVenue, g.serverID), model.Tally{ID: accountID, Totals: model.Totals{Matches: onServer}})
}

// offerLeader keeps the list exact without looking at anyone else, because wins and matches only grow.
func offerLeader(v *model.Venue, t model.Tally) {
	better := func(other *model.Tally) bool {
		return cmp.Or(cmp.Compare(t.Wins, other.Wins), cmp.Compare(t.Matches, other.Matches), cmp.Compare(other.ID, t.ID)) > 0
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
