package chart

import (
	"crypto/sha256"
	"fmt"
)

// EmblemBox is the SVG view box of an Emblem.
const EmblemBox = "-21 -24 42 48"

const (
	emblemCells = 3 // along each edge of the cube
	emblemHues  = 8 // the stylesheet has a class for each
)

// Emblem is a carved cube that stands for a name, in place of an avatar.
// Each of its three paths holds all the faces that look one way.
type Emblem struct {
	Hue              int
	Top, Left, Right string
}

// NewEmblem carves a cube by the hash of name. Its columns never rise towards
// the viewer, so no face hides another.
func NewEmblem(name string) Emblem {
	sum := sha256.Sum256([]byte(name))
	// The extra row and column stay at zero: they are the ground in front.
	var height [emblemCells + 1][emblemCells + 1]int
	for x := range emblemCells {
		for y := range emblemCells {
			h := emblemCells
			if x > 0 {
				h = height[x-1][y] //nolint:gosec // x is above 0 here.
			}
			if y > 0 {
				h = min(h, height[x][y-1])
			}
			if x+y > 0 && h > 0 && sum[x*emblemCells+y]%5 < 2 {
				h--
			}
			height[x][y] = h
		}
	}

	e := Emblem{Hue: int(sum[len(sum)-1]) % emblemHues}
	for x := range emblemCells {
		for y := range emblemCells {
			h := height[x][y]
			if h == 0 {
				continue
			}
			// Every face starts at the front corner of the column's top.
			corner := fmt.Sprintf("M%d %d", 7*(x-y), 4*(x+y+2)-8*h)
			e.Top += corner + "l-7-4 7-4 7 4z"
			if drop := h - height[x][y+1]; drop > 0 {
				e.Left += fmt.Sprintf("%sl-7-4v%dl7 4z", corner, 8*drop)
			}
			if drop := h - height[x+1][y]; drop > 0 {
				e.Right += fmt.Sprintf("%sl7-4v%dl-7 4z", corner, 8*drop)
			}
		}
	}
	return e
}
