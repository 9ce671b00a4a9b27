package cube

import (
	"strings"
	"unicode/utf8"
)

// colourMark starts a colour code, whose second character says which.
const colourMark = "\f"

// maxSavedColours is the depth of the game's stack for "save" codes.
const maxSavedColours = 9

// Colour is one of the game's text colours.
type Colour uint8

// Plain is the colour of the surrounding text. The others are the game's codes
// 0 to 8, in order.
const (
	Plain Colour = iota
	Green
	Blue
	Yellow
	Red
	Grey
	Magenta
	Orange
	White
	Cyan
)

var colourNames = [...]string{"plain", "green", "blue", "yellow", "red", "grey", "magenta", "orange", "white", "cyan"}

// String returns the colour's name in lower case.
func (c Colour) String() string {
	if int(c) >= len(colourNames) {
		c = Plain
	}
	return colourNames[c]
}

// Paint wraps text in the codes that show it in c and then restore the colour
// from before.
func (c Colour) Paint(text string) string {
	if c == Plain {
		return text
	}
	return colourMark + "s" + colourMark + string('0'+rune(c-Green)) + text + colourMark + "r"
}

// Span is a run of text in one colour.
type Span struct {
	Colour Colour
	Text   string
}

// Spans splits text at its colour codes, as the game would draw it. No span is
// empty, and neighbours differ in colour.
func Spans(text string) []Span {
	var (
		spans   []Span
		current Colour
		saved   []Colour
	)
	for text != "" {
		run, rest, _ := strings.Cut(text, colourMark)
		switch last := len(spans) - 1; {
		case run == "":
		case last >= 0 && spans[last].Colour == current:
			spans[last].Text += run
		default:
			spans = append(spans, Span{current, run})
		}

		code, size := utf8.DecodeRuneInString(rest)
		text = rest[size:]
		switch {
		case code == 's':
			if len(saved) < maxSavedColours {
				saved = append(saved, current)
			}
		case code == 'r':
			if last := len(saved) - 1; last >= 0 {
				current, saved = saved[last], saved[:last]
			}
		case code >= '0' && code <= '8':
			current = Green + Colour(code-'0')
		default:
			current = Plain
		}
	}
	return spans
}

// StripColours returns text without its colour codes.
func StripColours(text string) string {
	if !strings.Contains(text, colourMark) {
		return text
	}
	var plain strings.Builder
	for _, span := range Spans(text) {
		plain.WriteString(span.Text)
	}
	return plain.String()
}
