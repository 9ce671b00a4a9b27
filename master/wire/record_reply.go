package wire

import (
	"errors"
	"math"

	"github.com/sauerworld/sauerworld/internal/cube"
	"github.com/sauerworld/sauerworld/master/record"
)

// MaxTell is the most characters of a tell's text. The game cuts its strings at 259.
const MaxTell = 250

// Everyone is the player of a tell for all of a match.
const Everyone = -1

const everyoneWord = "all"

// ErrBadPlayer is an error of [ParseTell].
var ErrBadPlayer = errors.New("a tell is for a connection's number, or for all")

// AppendSuccRecord appends the word that a server may forget a record.
func AppendSuccRecord(dst []byte, match record.ID) []byte {
	return end(appendWord(begin(dst, SuccRecord), match.String()))
}

// AppendFailRecord appends the refusal of a record for good.
func AppendFailRecord(dst []byte, match record.ID, reason string) []byte {
	return endWith(appendWord(begin(dst, FailRecord), match.String()), reason)
}

// AppendRetryRecord appends the request to send a record again later.
func AppendRetryRecord(dst []byte, match record.ID, reason string) []byte {
	return endWith(appendWord(begin(dst, RetryRecord), match.String()), reason)
}

// ParseRecordReply reads the rest of a succrecord, failrecord or retryrecord
// line. The error is [record.ErrBadID].
func ParseRecordReply(rest string) (match record.ID, reason string, err error) {
	w := words(rest)
	match, err = record.ParseID(w.next())
	return match, string(w), err
}

// Message is a line of plain text for players.
type Message struct {
	Match record.ID
	// Player is a [record.Player.Number], or [Everyone].
	Player int
	// Text is UTF-8.
	Text string
}

// AppendTell appends a message. Its text loses colour codes, characters that
// the game cannot show, and all beyond [MaxTell].
func AppendTell(dst []byte, m Message) []byte {
	dst = appendWord(begin(dst, Tell), m.Match.String())
	if m.Player == Everyone {
		dst = appendWord(dst, everyoneWord)
	} else {
		dst = appendNumber(dst, m.Player)
	}
	return end(append(append(dst, ' '), cube.Encode(cube.FilterText(m.Text, MaxTell))...))
}

// ParseTell reads the rest of a tell line, and cleans its text as [AppendTell]
// does. The error is [record.ErrBadID] or [ErrBadPlayer].
func ParseTell(rest string) (Message, error) {
	w := words(rest)
	match, err := record.ParseID(w.next())
	if err != nil {
		return Message{}, err
	}
	player := Everyone
	if word := words(w.next()); word != everyoneWord {
		var ok bool
		if player, ok = word.number(); !ok || player < 0 || player > math.MaxUint16 {
			return Message{}, ErrBadPlayer
		}
	}
	return Message{match, player, cube.FilterText(cube.Decode([]byte(w)), MaxTell)}, nil
}
