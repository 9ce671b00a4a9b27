package league

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sauerworld/sauerworld/internal/view"
)

// How much a name resembles a text that it does not hold. A length is added to the lower two.
const (
	sameStart float64 = 1000 * (iota + 1)
	withinText
	oneTypo
	sameLetters
)

// minResemblance is the fewest characters that say anything about a name.
const minResemblance = 3

func (r *search) offerSimilar(hits *ranking, group view.SearchGroup, text string) {
	letters := lettersOf(text)
	for id, names := range r.namesIn(group) {
		if fit := max(resemblance(names[0], text, letters), resemblance(names[1], text, letters)); fit != noHit {
			hits.offer(id, fit)
		}
	}
}

// resemblance rates a name against a plain text, of which letters is the [lettersOf].
func resemblance(name, text, letters string) float64 {
	if name == "" || letters == "" {
		return noHit
	}
	name = strings.ToLower(name)
	own := lettersOf(name)
	switch shared := commonStart(own, letters); {
	case own == letters:
		return sameLetters
	case len(letters) >= minResemblance && oneTypoApart(own[shared:], letters[shared:]):
		return oneTypo
	case len(name) >= minResemblance && strings.Contains(text, name): // as in a nickname with a clan's tag
		return withinText + float64(len(name))
	case shared >= max(minResemblance, len(letters)/2):
		return sameStart + float64(shared)
	default:
		return noHit
	}
}

// lettersOf drops all but letters and digits.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

func commonStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// oneTypoApart reports whether two texts that start differently are the same but
// for a character that is missing, added or wrong, or for two that have changed places.
func oneTypoApart(a, b string) bool {
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] {
		return true
	}
	return utf8.RuneCountInString(a) <= 1 && utf8.RuneCountInString(b) <= 1
}
