package matchcsv

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sauerworld/sauerworld/internal/model"
)

// clean returns a cell without the spaces around it, and with one spelling for accents, wide letters and odd spaces.
func clean(cell string) string { return strings.TrimSpace(norm.NFKC.String(cell)) }

// quoted shows a cell in a message.
func quoted(cell string) string { return fmt.Sprintf("%.40q", cell) }

var errEmpty = errors.New("the cell is empty")

// A spreadsheet takes a cell for a formula by its first character. It may also start a new cell at a semicolon.
// An apostrophe in front keeps it text. Apostrophes that are there already get one more, so that reading can take one off.
var (
	formula = regexp.MustCompile(`((?:^|;)[\s"]*)('*[-+=@])`)
	guarded = regexp.MustCompile(`((?:^|;)[\s"]*)'('*[-+=@])`)
)

func guard(text string) string { return formula.ReplaceAllString(text, "$1'$2") }

func unguard(cell string) string {
	if !strings.Contains(cell, "'") {
		return cell
	}
	return guarded.ReplaceAllString(cell, "$1$2")
}

// checkText refuses a map's or a team's name, or a nickname, that cannot be stored and shown.
func checkText(text string, most int) error {
	switch {
	case text == "":
		return errEmpty
	case !utf8.ValidString(text):
		return fmt.Errorf("%s is not UTF-8: save the file as CSV UTF-8", quoted(text))
	case utf8.RuneCountInString(text) > most, strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("%s is not text of up to %d printable characters", quoted(text), most)
	}
	return nil
}

var (
	grouped  = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|( \d{3})+|(['’]\d{3})+)$`)
	decimals = regexp.MustCompile(`^(.*\d)[.,]0+$`)
	exponent = regexp.MustCompile(`^[-+]?\d([.,]\d+)?[eE][-+]?\d+$`)
	// unclear could have three decimals, or be so many thousand.
	unclear    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]000$`)
	groupMarks = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// thousandsMarks is by what separates a file's cells: spreadsheets take semicolons where the comma is the decimal mark.
var thousandsMarks = map[rune]rune{',': ',', ';': '.'}

// wholeNumber reads a number as spreadsheets format it.
func wholeNumber(cell string, separator rune) (int64, error) {
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n, nil
	}
	text := strings.Replace(cell, "−", "-", 1)
	switch {
	case text == "":
		return 0, errEmpty
	case unclear.MatchString(text) && rune(text[len(text)-len(",000")]) != thousandsMarks[separator]:
		return 0, fmt.Errorf("%s is ambiguous: write it without decimals or a mark for thousands", quoted(cell))
	case exponent.MatchString(text):
		if f, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return int64(f), nil
		}
	case !grouped.MatchString(text):
		text = decimals.ReplaceAllString(text, "$1")
	}
	if grouped.MatchString(text) {
		text = groupMarks.Replace(text)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is not a whole number", quoted(cell))
	}
	return n, nil
}

// modesByName has the game's names of its modes, and those that players use, as [modeKey] spells them.
var modesByName = func() map[string]model.Mode {
	modes := map[string]model.Mode{}
	for mode := range model.Mode(model.ModeCount) {
		key := modeKey(mode.String())
		modes[key] = mode
		for _, weapons := range [...]string{"insta", "effic"} {
			if goal, ok := strings.CutPrefix(key, weapons); ok && goal != "" {
				modes[weapons[:1]+goal] = mode // such as ictf
			}
		}
	}
	return modes
}()

var shortModeWords = strings.NewReplacer("instagib", "insta", "efficiency", "effic", "tactics", "tac")

func modeKey(name string) string { return shortModeWords.Replace(letters(name)) }

func parseMode(cell string, separator rune) (model.Mode, error) {
	n, err := wholeNumber(cell, separator)
	mode, known := model.Mode(n), err == nil
	if !known {
		mode, known = modesByName[modeKey(cell)]
	}
	switch {
	case cell == "":
		return 0, errEmpty
	case !known || !mode.Valid():
		return 0, fmt.Errorf("%s is not a mode: write a number from 0 to %d, or a name such as insta ctf", quoted(cell), model.ModeCount-1)
	}
	return mode, model.CheckGame(mode, "any")
}

// A result is what the column of that name says.
type result uint8

const (
	unsaid result = iota
	won
	drew
	lost
	forfeited
)

func parseResult(cell string) (result, error) {
	switch letters(cell) {
	case "":
		return unsaid, nil
	case "win", "won", "w":
		return won, nil
	case "draw", "tie", "d":
		return drew, nil
	case "loss", "lost", "lose", "l":
		return lost, nil
	case "forfeit":
		return forfeited, nil
	}
	return unsaid, fmt.Errorf("%s is not win, draw, loss or forfeit: correct it, or rename the column to have it ignored", quoted(cell))
}

// parseRated reports whether a cell marks a match as unrated.
func parseRated(cell string) (friendly bool, err error) {
	switch letters(cell) {
	case "", "yes", "y", "true", "1":
		return false, nil
	case "no", "n", "false", "0":
		return true, nil
	}
	return false, fmt.Errorf("%s is not yes or no", quoted(cell))
}
