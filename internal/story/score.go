package story

import (
	"slices"

	"github.com/sauerworld/sauerworld/master/record"
)

const (
	// maxPoints is about the most points in all of a story's lines, and maxLinePoints in one.
	maxPoints     = 4800
	maxLinePoints = 1200
	// maxCheckpoints is the most times, before the end, at which the score is listed.
	maxCheckpoints = 15
)

// Course is the score over time.
type Course struct {
	// Sides are the first of the cast's.
	Sides Some[Side]
	// Lead is how far the first side is ahead of the second, if there are just two.
	Lead []Point
	// Step is the seconds within which a line keeps only its last change.
	Step int
	// Checkpoints have the score at round times, and at the end.
	Checkpoints []Checkpoint
	// LeadChanges leaves out the first to lead, and a leader who draws level and then pulls ahead again.
	LeadChanges Some[LeadChange]
}

// Side is one team's or player's part of a [Course].
type Side struct {
	// Points begins at the start and ends at the end. Each score holds until the next point.
	// It leaves out the score that the game gives for taking all bases.
	Points []Point
	// Led is the time spent alone in the lead.
	Led record.Millis
	// BestLead is the furthest that the side was ahead of all others, first at BestLeadAt.
	BestLead, BestLeadAt int
}

// Point is a score at a time.
type Point struct{ At, Score int }

// Checkpoint has a score for each of [Course.Sides].
type Checkpoint struct {
	At     int
	Scores []int
}

// LeadChange is a side going ahead, with Score to the next best's Against.
type LeadChange struct{ At, Side, Score, Against int }

// scorer follows the sides' scores.
type scorer struct {
	*Story
	table standings
	// teams is set in a team mode.
	teams bool
	// changed is set if a score has changed since the last settling.
	changed bool
	// leader is None during a tie. It has been so since the time given, and lastLeader outlasts a tie.
	leader, lastLeader int
	since              record.Millis
	// nextCheckpoint and checkpointStep are in seconds.
	nextCheckpoint, checkpointStep int
}

func newScorer(s *Story, sides int, teams bool) *scorer {
	c := &scorer{Story: s, table: newStandings(sides), teams: teams, leader: None, lastLeader: None}
	for range sides {
		s.Sides.add(Side{Points: []Point{{At: s.Start}}}, MaxSides)
	}
	if sides == 2 {
		s.Lead = []Point{{At: s.Start}}
	}
	length := s.End - s.Start
	s.Step = 1 + length/min(maxLinePoints, maxPoints/max(len(s.Sides.Items), 1))
	c.checkpointStep = 60 * (1 + length/(60*(maxCheckpoints+1)))
	c.nextCheckpoint = (s.Start/c.checkpointStep + 1) * c.checkpointStep
	return c
}

func (c *scorer) add(side, points int, now record.Millis) {
	if side != None {
		c.set(side, c.table.score(side)+points, now)
	}
}

func (c *scorer) set(side, score int, now record.Millis) {
	if side == None || score == c.table.score(side) {
		return
	}
	c.passCheckpoints(now)
	c.table.set(side, score)
	c.changed = true
	if side < len(c.Sides.Items) && !c.outright(score) {
		c.plot(&c.Sides.Items[side].Points, Point{seconds(now), score})
	}
}

// outright reports whether a score only stands for having taken all bases.
func (c *scorer) outright(score int) bool { return c.teams && score >= record.AllBases }

// plot adds a point to a line, in place of one in the same step. The first stays.
func (c *scorer) plot(line *[]Point, p Point) {
	if last := len(*line) - 1; last > 0 && (*line)[last].At/c.Step == p.At/c.Step {
		*line = (*line)[:last]
	}
	*line = append(*line, p)
}

// passCheckpoints notes the present score for each checkpoint before a time.
func (c *scorer) passCheckpoints(now record.Millis) {
	for c.nextCheckpoint < c.End && record.Millis(c.nextCheckpoint)*record.Second < now {
		c.checkpoint(c.nextCheckpoint)
		c.nextCheckpoint += c.checkpointStep
	}
}

func (c *scorer) checkpoint(at int) {
	scores := make([]int, len(c.Sides.Items))
	for side := range scores {
		scores[side] = c.table.score(side)
	}
	c.Checkpoints = append(c.Checkpoints, Checkpoint{at, scores})
}

// settle looks at who leads after the changes of one instant.
func (c *scorer) settle(now record.Millis) {
	if !c.changed || c.Sides.Total < 2 {
		return
	}
	c.changed = false
	c.countLead(now)
	top, at := c.table.top(), seconds(now)
	if c.Lead != nil && !c.outright(top.best) {
		c.plot(&c.Lead, Point{at, c.table.score(0) - c.table.score(1)})
	}
	if c.leader = top.side; top.best == top.next {
		c.leader = None
		return
	}
	if c.lastLeader != None && c.lastLeader != c.leader {
		c.LeadChanges.add(LeadChange{at, c.leader, top.best, top.next}, MaxLeadChanges)
	}
	c.lastLeader = c.leader
	if side := c.leading(); side != nil && !c.outright(top.best) && top.best-top.next > side.BestLead {
		side.BestLead, side.BestLeadAt = top.best-top.next, at
	}
}

// leading returns the leader, or nil if there is none or it is not listed.
func (c *scorer) leading() *Side {
	if c.leader == None || c.leader >= len(c.Sides.Items) {
		return nil
	}
	return &c.Sides.Items[c.leader]
}

func (c *scorer) countLead(now record.Millis) {
	if side := c.leading(); side != nil {
		side.Led += now - c.since
	}
	c.since = now
}

func (c *scorer) finish(now record.Millis) {
	c.countLead(now)
	c.passCheckpoints(now)
	c.checkpoint(c.End)
	for i := range c.Sides.Items {
		c.extend(&c.Sides.Items[i].Points)
	}
	if c.Lead != nil {
		c.extend(&c.Lead)
	}
}

// extend takes a line on to the end.
func (c *scorer) extend(line *[]Point) {
	if last := (*line)[len(*line)-1]; last.At < c.End {
		*line = append(*line, Point{c.End, last.Score})
	}
}

// standings is a knockout tree over the sides' scores, so that a change among a thousand sides
// finds the leader in ten steps. Its second half has the sides, and each other node joins two.
type standings []heat

// heat is the two best scores among some sides, and the side that has the best.
type heat struct{ side, best, next int }

// noScore is below any that a record can hold.
const noScore = -1 << 30

func newStandings(sides int) standings {
	s := standings(slices.Repeat([]heat{{None, noScore, noScore}}, 2*sides))
	for side := range sides {
		s.set(side, 0)
	}
	return s
}

func (s standings) score(side int) int { return s[len(s)/2+side].best }

func (s standings) top() heat { return s[1] }

func (s standings) set(side, score int) {
	node := len(s)/2 + side
	s[node] = heat{side, score, noScore}
	for node /= 2; node > 0; node /= 2 {
		a, b := s[2*node], s[2*node+1]
		if b.best > a.best {
			a, b = b, a
		}
		s[node] = heat{a.side, a.best, max(a.next, b.best)}
	}
}
