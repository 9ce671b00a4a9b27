package wire

import "iter"

// Pair is a request id with a name (reqauth) or an answer (confauth).
type Pair struct {
	ID uint32
	// Value may be empty, as game servers pass on what players send.
	Value string
}

// Pairs reads the rest of a reqauth or confauth line. The only error is
// [ErrBadID], and it spoils only its own pair.
func Pairs(rest string) iter.Seq2[Pair, error] {
	return func(yield func(Pair, error) bool) {
		for w := words(rest); w.more(); {
			id, err := w.id()
			if !yield(Pair{id, w.next()}, err) {
				return
			}
		}
	}
}

// AppendReqAuth appends a request for challenges. The stock master reads only
// the first pair of a line.
func AppendReqAuth(dst []byte, pairs ...Pair) []byte { return appendPairs(dst, ReqAuth, pairs) }

// AppendConfAuth appends answers to challenges. The stock master reads only the
// first pair of a line.
func AppendConfAuth(dst []byte, pairs ...Pair) []byte { return appendPairs(dst, ConfAuth, pairs) }

func appendPairs(dst []byte, verb Verb, pairs []Pair) []byte {
	dst = begin(dst, verb)
	for _, p := range pairs {
		dst = appendWord(appendNumber(dst, p.ID), p.Value)
	}
	return end(dst)
}

// AppendChalAuth appends a challenge.
func AppendChalAuth(dst []byte, id uint32, challenge string) []byte {
	return end(appendWord(appendNumber(begin(dst, ChalAuth), id), challenge))
}

// AppendSuccAuth appends the acceptance of an answer.
func AppendSuccAuth(dst []byte, id uint32) []byte { return end(appendNumber(begin(dst, SuccAuth), id)) }

// AppendFailAuth appends the refusal of a name or an answer.
func AppendFailAuth(dst []byte, id uint32) []byte { return end(appendNumber(begin(dst, FailAuth), id)) }

// ParseReply reads the rest of a master's line about one request id. The text
// is the challenge of a chalauth or the reason of a failstats. The error is
// [ErrBadID].
func ParseReply(rest string) (id uint32, text string, err error) {
	w := words(rest)
	id, err = w.id()
	return id, string(w), err
}
