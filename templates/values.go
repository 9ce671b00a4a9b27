package templates

import (
	"strings"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/internal/model"
	"github.com/sauerworld/sauerworld/templates/format"
)

// ratio writes a share that may be unknown.
func ratio(share float64, known bool) string {
	if !known {
		return format.Dash
	}
	return format.Percent(share)
}

func kd(t model.Totals) string {
	if t.Matches == 0 {
		return format.Dash
	}
	return format.Decimal(t.KD(), 2)
}

func perMatch(sum int64, t model.Totals, places int) string {
	if t.Matches == 0 {
		return format.Dash
	}
	return format.Decimal(float64(sum)/float64(t.Matches), places)
}

func record(r model.Record) string {
	if r.Games() == 0 {
		return format.Dash
	}
	return format.Count(r.Wins) + "-" + format.Count(r.Draws) + "-" + format.Count(r.Losses)
}

func recordOf(t model.Totals) model.Record {
	return model.Record{Wins: t.Wins, Draws: t.Draws, Losses: t.Losses}
}

func matchCount[N format.Integer](n N) string { return format.Plural(n, "match", "matches") }

func resultLetter(r model.Result) string {
	return [...]string{model.NoResult: format.Dash, model.Win: "W", model.Draw: "D", model.Loss: "L"}[r]
}

func trendClass(change int) string {
	switch {
	case change > 0:
		return "up"
	case change < 0:
		return "down"
	}
	return "muted"
}

// teamClass colours the game's two stock teams as the game does.
func teamClass(name string) string {
	switch name {
	case "good":
		return "c-blue"
	case "evil":
		return "c-red"
	}
	return ""
}

// colouredName returns a server's name with the colours that it has now, if any.
func colouredName(s model.Server) string {
	if s.Live == nil || strings.TrimSpace(cube.StripColours(s.Live.Description)) == "" {
		return s.Name
	}
	return s.Live.Description
}
