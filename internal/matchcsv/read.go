package matchcsv

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sauerworld/sauerworld/internal/badlines"
	"github.com/sauerworld/sauerworld/internal/model"
)

// Options say how to read what a file leaves open.
type Options struct {
	Dates DateOrder
	// Zone is that of a time of day which names none. Nil is UTC.
	Zone *time.Location
	// Now is the latest that a match can have ended.
	Now time.Time
}

// StartBytes is how much of a file is searched for its header.
const StartBytes = 64 << 10

// Recognize reports whether the start of a file has a line that names columns of matches.
func Recognize(start []byte) bool {
	text, _ := io.ReadAll(newSource(bytes.NewReader(start))) // The start may end within a character.
	return findHeader(text).known >= fewestKnown
}

// Read reads a whole file, whose rows may be in any order. What is wrong with it is a [model.Invalid]
// error that names lines and columns.
func Read(r io.Reader, options Options) (*File, error) {
	src := newSource(r)
	text := bufio.NewReaderSize(src, StartBytes)
	h, err := readHeader(text)
	if err != nil {
		return nil, err
	}
	options.Zone = cmp.Or(options.Zone, time.UTC)
	rd := newReader(h, options)
	table := newCSVReader(text, h.separator)
	for rows := 0; ; rows++ {
		cells, err := table.Read()
		if errors.Is(err, io.EOF) {
			return rd.finish()
		}
		if err != nil {
			return nil, rd.stop(err)
		}
		line, _ := table.FieldPos(0)
		rd.line, rd.cells, src.rowStart = h.line-1+line, cells, src.read
		if rd.addRow(); rows > MaxRows {
			rd.tooLarge = fmt.Errorf("the file has over %d rows: split it", MaxRows)
		}
		if rd.tooLarge != nil {
			return nil, rd.stop(rd.tooLarge)
		}
	}
}

// readHeader finds the header, and leaves text at its start.
func readHeader(text *bufio.Reader) (header, error) {
	start, err := text.Peek(StartBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return header{}, err
	}
	h := findHeader(start)
	switch {
	case len(bytes.TrimSpace(start)) == 0:
		return h, model.Errorf(model.Invalid, "the file is empty")
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return h, model.Errorf(model.Invalid, "this is a spreadsheet's own format, or an archive: save the sheet as CSV")
	case h.known < fewestKnown:
		return h, model.Errorf(model.Invalid, "found no header such as match,time,mode,map,player,frags")
	}
	var bad badlines.List
	if bad.Add(h.line, h.check()); bad.Len() > 0 {
		return h, bad.Err()
	}
	_, err = text.Discard(h.offset)
	return h, err
}

// stop returns the error for a file that cannot be read to its end.
func (rd *reader) stop(err error) error {
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		rd.bad.Add(rd.header.line-1+syntax.StartLine, errors.New(`a quote is out of place: a cell that holds one goes in quotes, and has it doubled`))
		return rd.bad.Err()
	}
	return errors.Join(rd.bad.Err(), model.Errorf(model.Invalid, "after line %d: %v", rd.line, err))
}

// finish settles the order of dates, checks each match as a whole, and puts them in order.
func (rd *reader) finish() (*File, error) {
	f := rd.file
	order, line, err := rd.dates.order(rd.Dates)
	if rd.bad.AddCell(line, rd.header.name(colTime), err); rd.bad.Len() > 0 {
		return nil, rd.bad.Err() // A match that lacks a bad row would only add false faults.
	}
	if len(f.games) == 0 {
		return nil, model.Errorf(model.Invalid, "the file has a header, but no matches")
	}
	f.Maps, f.teams, f.guests = rd.maps.all, rd.teams.all, rd.guests.all
	for i := range f.games {
		g := &f.games[i]
		if g.at.dayFirst = g.at.in(order); g.at.dayFirst > rd.Now.Unix() {
			rd.bad.AddCell(int(g.line), rd.header.name(colTime), fmt.Errorf("%s UTC is in the future", model.UnixTime(g.at.dayFirst).Format(time.DateTime)))
		}
		_, c, err := f.match(g)
		rd.bad.AddCell(int(g.line), rd.header.name(c), err)
	}
	if rd.bad.Len() > 0 {
		return nil, rd.bad.Err()
	}
	// Matches of one moment keep the file's order, which is turned round if it has the newest first.
	direction := 1
	if f.games[0].at.dayFirst > f.games[len(f.games)-1].at.dayFirst &&
		slices.IsSortedFunc(f.games, func(a, b game) int { return cmp.Compare(b.at.dayFirst, a.at.dayFirst) }) {
		direction = -1
	}
	slices.SortFunc(f.games, func(a, b game) int {
		return cmp.Or(cmp.Compare(a.at.dayFirst, b.at.dayFirst), direction*cmp.Compare(a.line, b.line))
	})
	return f, nil
}
