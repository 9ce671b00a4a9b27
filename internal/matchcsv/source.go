package matchcsv

import (
	"bufio"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is a file as UTF-8, with a line feed in every line end, and held to the limits of size.
type source struct {
	text *bufio.Reader
	// read counts the bytes handed out, and rowStart is what it was when the last row ended.
	read, rowStart int64
}

func newSource(r io.Reader) *source {
	return &source{text: bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))}
}

func (s *source) Read(p []byte) (int, error) {
	switch {
	case s.read > MaxBytes:
		return 0, fmt.Errorf("the file is over %d GiB: split it", MaxBytes>>30)
	case s.read-s.rowStart > maxRowBytes:
		return 0, fmt.Errorf("a row is over %d MiB: look for a quote that is never closed", maxRowBytes>>20)
	}
	n, err := s.text.Read(p)
	s.read += int64(n)
	for i, c := range p[:n] {
		if c != '\r' {
			continue
		}
		next := p[i+1 : n]
		if len(next) == 0 {
			next, _ = s.text.Peek(1) // The next Read meets any error.
		}
		if len(next) == 0 || next[0] != '\n' {
			p[i] = '\n'
		}
	}
	return n, err
}
