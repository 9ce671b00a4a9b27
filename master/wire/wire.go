// Package wire parses and prints the lines that game servers and a master
// exchange over TCP, for both sides of the link.
//
// A line is a verb and words, split by single spaces, so a word can be empty.
// [Cut] takes the verb off, and a function for each verb reads the rest; the
// strings that they return share memory with the line. Every Append function
// but [AppendRecord] adds exactly one line, whatever text it is given.
package wire

import (
	"errors"
	"strconv"
	"strings"
)

// Verb is the first word of a line.
type Verb string

// What a game server, or for List a player, sends.
const (
	List     Verb = "list"
	RegServ  Verb = "regserv"  // see [ParseRegServ]
	ReqAuth  Verb = "reqauth"  // see [Pairs]
	ConfAuth Verb = "confauth" // see [Pairs]
	Stats    Verb = "stats"    // see [ParseStats]
	ReqKey   Verb = "reqkey"   // see [FirstWord]
	ConfKey  Verb = "confkey"  // see [FirstWord]
	Balance  Verb = "balance"  // see [ParseBalance]
)

// The lines of a record, which a game server sends: see [RecordParser].
const (
	Record    Verb = "record"
	GameLine  Verb = "game"
	Player    Verb = "player"
	Weapon    Verb = "weapon"
	Event     Verb = "event"
	EndRecord Verb = "endrecord"
)

// What a master sends.
const (
	AddServer Verb = "addserver" // see [ParseAddServer]
	Echo      Verb = "echo"      // the rest is text for the player
	SuccReg   Verb = "succreg"
	FailReg   Verb = "failreg"   // the rest is the reason
	ChalAuth  Verb = "chalauth"  // see [ParseReply]
	SuccAuth  Verb = "succauth"  // see [ParseReply]
	FailAuth  Verb = "failauth"  // see [ParseReply]
	SuccStats Verb = "succstats" // see [ParseReply]
	FailStats Verb = "failstats" // see [ParseReply]

	ChalKey     Verb = "chalkey" // see [FirstWord]
	SuccKey     Verb = "succkey"
	FailKey     Verb = "failkey"     // the rest is the reason
	Ticket      Verb = "ticket"      // see [ParseTicket]
	SuccRecord  Verb = "succrecord"  // see [ParseRecordReply]
	FailRecord  Verb = "failrecord"  // see [ParseRecordReply]
	RetryRecord Verb = "retryrecord" // see [ParseRecordReply]
	Tell        Verb = "tell"        // see [ParseTell]
)

// ErrBadID marks a pair, row or reply that cannot be answered or matched,
// because it does not start with a request id.
var ErrBadID = errors.New("a request id is a number from 0 to 4294967295")

// Cut splits a line, with or without its LF or CRLF, into the verb and the
// rest. A blank line has the empty verb.
func Cut(line string) (verb Verb, rest string) {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	word, rest, _ := strings.Cut(strings.TrimLeft(line, " "), " ")
	return Verb(word), rest
}

// IsWord reports whether text would arrive as one word and unchanged: it is not
// empty and has no space or control character.
func IsWord(text string) bool {
	for i := range len(text) {
		if !printable(text[i]) {
			return false
		}
	}
	return text != ""
}

func printable(b byte) bool { return b > ' ' && b != 0x7f }

// words is the unread part of a line.
type words string

// next returns the next word, which is empty between two spaces and at the end.
func (w *words) next() string {
	word, rest, _ := strings.Cut(string(*w), " ")
	*w = words(rest)
	return word
}

// more skips spaces where no empty word can be meant, and reports whether
// anything is left.
func (w *words) more() bool {
	*w = words(strings.TrimLeft(string(*w), " "))
	return *w != ""
}

func (w *words) id() (uint32, error) {
	id, err := strconv.ParseUint(w.next(), 10, 32)
	if err != nil {
		return 0, ErrBadID
	}
	return uint32(id), nil
}

// number reads one of the game's ints.
func (w *words) number() (int, bool) {
	// A record has thousands of short numbers, so those skip the search for the space.
	const safeDigits = 9
	text, n, i := string(*w), 0, 0
	for ; i < len(text) && i < safeDigits && text[i]-'0' <= 9; i++ {
		n = 10*n + int(text[i]-'0')
	}
	if i > 0 && (i == len(text) || text[i] == ' ') {
		*w = words(text[min(i+1, len(text)):])
		return n, true
	}
	long, err := strconv.ParseInt(w.next(), 10, 32)
	return int(long), err == nil
}

func appendNumber[N ~int | ~int8 | ~int32 | ~int64 | uint16 | uint32](dst []byte, n N) []byte {
	return strconv.AppendInt(append(dst, ' '), int64(n), 10)
}

// appendText appends a space and text, with blank in place of each space or
// control character.
func appendText(dst []byte, text string, blank byte) []byte {
	dst = append(append(dst, ' '), text...)
	for i := len(dst) - len(text); i < len(dst); i++ {
		if !printable(dst[i]) {
			dst[i] = blank
		}
	}
	return dst
}

func appendWord(dst []byte, word string) []byte { return appendText(dst, word, '_') }

// endWith ends a line with free text.
func endWith(dst []byte, text string) []byte { return end(appendText(dst, text, ' ')) }

func begin(dst []byte, verb Verb) []byte { return append(dst, verb...) }

func end(dst []byte) []byte { return append(dst, '\n') }
