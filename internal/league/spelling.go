package league

import (
	"context"
	"slices"
	"strings"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/internal/view"
)

// Spelling returns the name of a player or a map, or the tag of a clan, as it is stored. Case does not matter.
func (l *League) Spelling(ctx context.Context, group view.SearchGroup, typed string) (string, error) {
	s, err := l.current(ctx)
	if err != nil {
		return "", err
	}
	switch group {
	case view.InClans:
		id, err := s.clanID(typed)
		return s.clans.at(id).Tag, err
	case view.InMaps:
		id, err := s.mapID(typed)
		return s.maps.at(id), err
	default:
		entry, ok := l.accounts.Lookup(typed)
		if !ok {
			return "", errNoPlayer(typed)
		}
		return entry.Name, nil
	}
}

// UnplayedMaps returns the names that no match here has had, and that may so be mistyped. A site without matches cannot tell.
func (l *League) UnplayedMaps(ctx context.Context, names []string) ([]string, error) {
	s, err := l.current(ctx)
	if err != nil || s.index.counted == 0 {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, unknown := s.mapID(name)
		return unknown == nil
	}), nil
}

// CheckServer returns [model.NotFound] unless a server has this number.
func (l *League) CheckServer(ctx context.Context, id int64) error {
	s, err := l.current(ctx)
	if err == nil {
		_, err = s.server(id)
	}
	return err
}

// mapID finds a map by its name. The game tells ot from OT, so an exact name wins. Otherwise the
// most played of those that differ only in case does. One that only an undone import named is unknown.
func (s *snapshot) mapID(name string) (int64, error) {
	played := func(id int64) bool { return len(s.index.ofMap.at(id)) > 0 }
	id := s.mapIDs[name]
	found := played(id)
	if !found {
		for other, spelling := range s.maps.all() {
			if strings.EqualFold(*spelling, name) && played(other) && (!found || s.mapMatches(other) > s.mapMatches(id)) {
				id, found = other, true
			}
		}
	}
	if _, hidden := s.hiddenMaps[id]; !found || hidden {
		return 0, model.Errorf(model.NotFound, "no match has been played on a map named %s", name)
	}
	return id, nil
}

// mapMatches returns the number of a map's counted matches.
func (s *snapshot) mapMatches(id int64) int64 {
	byMode := usageOf(&s.boards.mapUsage, id).Between(0, s.boards.today)
	return byMode.In(model.AnyMode).Matches
}
