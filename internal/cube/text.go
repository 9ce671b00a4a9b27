package cube

import "strings"

// MaxNameLength is the most characters that the game keeps of a nickname.
const MaxNameLength = 15

// charset gives the character for each byte. The game reuses the control codes
// and the upper half for accented Latin and Cyrillic letters.
var charset = [256]rune([]rune("\x00ÀÁÂÃÄÅÆÇ\t\n\v\f\rÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛ" +
	" !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~" +
	"ÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ" +
	"ĄąĆćČčĎďĘęĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŸŹźŻżŽž" +
	"ЄБГДЖЗИЙЛПУФЦЧШЩЪЫЬЭЮЯбвгджзийклмнптфцчшщъыьэюяєҐґ"))

// The Cyrillic letters that have no byte of their own, and the Latin letters
// that the game draws for them.
const (
	cyrillicTwins = "ЁЅІЇЈАВЕКМНОРСТХаеорсухёѕіїј"
	latinTwins    = "ËSIÏJABEKMHOPCTXaeopcyxësiïj"
)

var byteOf = func() map[rune]byte {
	m := make(map[rune]byte)
	for c, r := range charset {
		m[r] = byte(c)
	}
	latin := []rune(latinTwins)
	for i, r := range []rune(cyrillicTwins) {
		m[r] = m[latin[i]]
	}
	return m
}()

// encodeRune returns the game's byte for r, or 0 if it has none.
func encodeRune(r rune) byte {
	if r >= ' ' && r <= '~' {
		return byte(r)
	}
	return byteOf[r]
}

// Decode converts text in the game's character set to UTF-8. Zero bytes are
// dropped.
func Decode(raw []byte) string {
	var s strings.Builder
	s.Grow(len(raw))
	for _, c := range raw {
		if c != 0 {
			s.WriteRune(charset[c])
		}
	}
	return s.String()
}

// Encode converts UTF-8 to the game's character set. Characters outside the
// set are dropped.
func Encode(s string) []byte {
	raw := make([]byte, 0, len(s))
	for _, r := range s {
		if c := encodeRune(r); c != 0 {
			raw = append(raw, c)
		}
	}
	return raw
}

// FilterName cleans a name or a team as the game does: colour codes, white
// space and characters outside the game's set go, and at most limit characters
// stay.
func FilterName(s string, limit int) string { return filter(s, limit, false) }

// FilterText cleans chat as the game does. It is FilterName, except that each
// white space character becomes a space, so the result is always one line.
func FilterText(s string, limit int) string { return filter(s, limit, true) }

func filter(s string, limit int, keepSpaces bool) string {
	var kept []byte
	for _, c := range Encode(StripColours(s)) {
		if len(kept) >= limit {
			break
		}
		switch space := c == ' ' || c >= '\t' && c <= '\r'; {
		case !space:
			kept = append(kept, c)
		case keepSpaces:
			kept = append(kept, ' ')
		}
	}
	return Decode(kept)
}
