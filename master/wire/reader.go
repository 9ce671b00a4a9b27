package wire

import (
	"bytes"
	"errors"
	"io"
)

// MaxLine is the length of the longest line, without its line ending. A report
// of 128 players with the longest names that the game passes on takes 22 KB.
const MaxLine = 32 << 10

// ErrLineTooLong means that the peer sent a line of more than [MaxLine] bytes.
var ErrLineTooLong = errors.New("line too long")

const (
	// A Reader's buffer starts small, since most links carry a line an hour,
	// and doubles whenever a read fills it.
	firstBuffer = 128
	maxBuffer   = MaxLine + len("\r\n")
)

// Reader cuts a stream into whole lines.
type Reader struct {
	src io.Reader
	buf []byte // the start of a line whose end has not arrived
}

// NewReader returns a Reader of src.
func NewReader(src io.Reader) *Reader {
	return &Reader{src: src, buf: make([]byte, 0, firstBuffer)}
}

// ReadLines waits for a whole line, and returns it with all others that have
// arrived, so that they can be answered in one write. Range over them with
// [strings.Lines], and clone any part that is kept for long.
//
// It returns either lines or an error. After a timeout it can be called again
// and nothing is lost. A last line without an LF is dropped.
func (r *Reader) ReadLines() (string, error) {
	for len(r.buf) < maxBuffer {
		known := len(r.buf)
		n, err := r.src.Read(r.buf[known:cap(r.buf)])
		r.buf = r.buf[:known+n]
		if len(r.buf) == cap(r.buf) && cap(r.buf) < maxBuffer {
			r.buf = append(make([]byte, 0, min(2*cap(r.buf), maxBuffer)), r.buf...)
		}
		if last := bytes.LastIndexByte(r.buf[known:], '\n'); last >= 0 {
			lines := string(r.buf[:known+last+1])
			r.buf = r.buf[:copy(r.buf, r.buf[len(lines):])]
			return lines, nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", ErrLineTooLong
}
