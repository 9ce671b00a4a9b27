package templates

import (
	"strconv"
	"strings"
	"time"

	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/link"
)

// A selection is a list of matches, by its address. Each count and record on a page links to the
// selection that has exactly its matches. The zero value is for matches that no address can select.
type selection struct{ link.Address }

func allMatches() selection { return selection{link.To(link.Matches)} }

func matchesOfPlayer(name string) selection { return allMatches().with("player", name) }

// matchesOfClan has the clan matches that a clan was a side of.
func matchesOfClan(tag string) selection {
	return allMatches().with("clan", tag).with("ladder", model.ClanLadder.String())
}

// matchesOfServer has what a server's figures cover: all but void matches, whether they count or not.
func matchesOfServer(id int64) selection {
	return allMatches().with("server", strconv.FormatInt(id, 10)).with("counted", "all").with("void", "no")
}

// matchesOnLadder has the games that made a player's rating, or a clan's on the clan ladder.
func matchesOnLadder(name string, ladder model.Ladder) selection {
	return allMatches().with(pick(ladder == model.ClanLadder, "clan", "player"), name).with("ladder", ladder.String()).with("rated", "yes")
}

func (s selection) exists() bool { return s.Path != "" }

// with narrows the selection by a filter of the match list.
func (s selection) with(filter, value string) selection { return selection{s.With(filter, value)} }

func (s selection) inMode(mode model.Mode) selection {
	return s.with("mode", pick(mode == model.AnyMode, "", modeParam(mode)))
}

func (s selection) onMap(name string) selection {
	if name == "" || name == model.HiddenText || name != strings.TrimSpace(name) { // A parameter loses its outer spaces.
		return selection{}
	}
	return s.with("map", name)
}

func (s selection) inPeriod(period model.Period, now time.Time) selection {
	if period == model.AllTime {
		return s
	}
	today := model.DayOf(now)
	return s.with("from", period.Start(today).Time().Format(time.DateOnly)).with("to", today.Time().Format(time.DateOnly))
}

// ending keeps the matches that the selection's player or clan won, drew or lost.
func (s selection) ending(result model.Result) selection { return s.with("result", result.String()) }

// recorded keeps the matches whose server sent a full record.
func (s selection) recorded() selection { return s.with("source", "record") }
