package summary

import (
	"slices"

	"github.com/sauerworld/sauerworld/internal/model"
)

// A chart of maxPoints is thinned to its latest recentPoints, and about as many spread over the time before.
const (
	maxPoints    = 180
	recentPoints = 60
)

// Chart is the history of one rating, oldest first. Older points are thinned out, but never the peak.
type Chart struct {
	Ladder model.Ladder
	// Start is the rating before the first game.
	Start  int32
	Points []Point
	Run    Run
}

// Point is a rating after one match, rounded.
type Point struct {
	MatchID int64
	// At is when the match was rated.
	At          int64
	Rating      int32
	Deviation   int16
	Provisional bool
}

// Peak returns the first of the highest points that are not provisional, or nil.
func (c Chart) Peak() *Point {
	var peak *Point
	for i := range c.Points {
		if p := &c.Points[i]; !p.Provisional && (peak == nil || p.Rating > peak.Rating) {
			peak = p
		}
	}
	return peak
}

// add appends a point. Earlier ones that claim to be later were rated under a wrong clock, and move back to it.
func (c *Chart) add(point Point) {
	for i := range slices.Backward(c.Points) {
		if c.Points[i].At <= point.At {
			break
		}
		c.Points[i].At = point.At
	}
	if len(c.Points) >= maxPoints {
		c.thin()
	}
	c.Points = append(c.Points, point)
}

// thin keeps the first point, the peak, the latest points, and the last one of each equal stretch
// of time before those.
func (c *Chart) thin() {
	points := c.Points
	old := len(points) - recentPoints
	start := points[0].At
	stretch := (points[old].At-start)/recentPoints + 1
	var peak int64
	if p := c.Peak(); p != nil {
		peak = p.MatchID
	}
	kept := points[:1]
	for i := 1; i < len(points); i++ {
		if p := points[i]; i >= old || p.MatchID == peak || (p.At-start)/stretch != (points[i+1].At-start)/stretch {
			kept = append(kept, p)
		}
	}
	c.Points = kept
}
