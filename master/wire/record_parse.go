package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/sauerworld/sauerworld/master/record"
)

// Limits of one record's lines.
const (
	MaxRecordLines = 250_000
	MaxRecordBytes = 8 << 20
)

// Reasons for refusing a record, beside those that name a line or come from
// [record.Record.Check].
var (
	ErrCutOff      = errors.New("the record was cut off by another")
	ErrTooLarge    = fmt.Errorf("a record has at most %d lines and %d bytes", MaxRecordLines, MaxRecordBytes)
	ErrVersion     = fmt.Errorf("only version %d of the record is known here", RecordVersion)
	errNoGame      = errors.New("a record has one game line, which comes first")
	errBadHead     = errors.New("a record begins with: record VERSION MATCH final|sofar AGE")
	errManyPlayers = fmt.Errorf("a record has at most %d players", record.MaxPlayers)
	errManyTeams   = fmt.Errorf("a record has at most %d teams", record.MaxTeams)
)

// InRecord reports whether lines with this verb are for a [RecordParser].
func (v Verb) InRecord() bool {
	return v == Event || v == Player || v == Weapon || v == Record || v == GameLine || v == EndRecord
}

// Parsed is a record that has come to its end, or has been cut off.
type Parsed struct {
	// ID is zero if it could not be read.
	ID record.ID
	// SoFar is set if the record said that it is not final. It gets no answer then.
	SoFar bool
	// Record has passed its Check, and shares no memory with the lines. It is nil if Err is set.
	Record *record.Record
	// Err is fit for a failrecord line.
	Err error
	// Bytes is the size of the record's lines.
	Bytes int
}

// RecordParser puts records together from the lines of one link. The zero value
// is ready. It holds memory only while a record is under way, and lets go of it
// at the first mistake.
type RecordParser struct {
	open  bool
	head  Parsed
	lines int
	draft *draft // nil once head.Err is set
}

// Line takes the next line whose verb is [Verb.InRecord], as [Cut] splits it.
// Each record line leads to done once: at its endrecord, or at the next record
// line. Lines outside a record are skipped.
func (p *RecordParser) Line(verb Verb, rest string) (parsed Parsed, done bool) {
	if verb == Record {
		if done = p.open; done {
			p.Refuse(ErrCutOff)
			parsed = p.finish()
		}
		p.begin(words(rest))
	}
	if !p.open {
		return Parsed{}, false
	}
	p.lines++
	p.head.Bytes += len(verb) + min(len(rest), len(" ")) + len(rest) + len("\n")
	switch {
	case p.lines > MaxRecordLines || p.head.Bytes > MaxRecordBytes:
		p.Refuse(ErrTooLarge)
	case p.draft != nil:
		if err := p.draft.add(verb, words(rest)); err != nil {
			p.Refuse(fmt.Errorf("line %d: %w", p.lines, err))
		}
	}
	if verb == EndRecord {
		return p.finish(), true
	}
	return parsed, done
}

// Held returns the size of the lines of the record under way, which is about the
// memory that it takes. It is 0 between records, and for one that is refused.
func (p *RecordParser) Held() int {
	if p.draft == nil {
		return 0
	}
	return p.head.Bytes
}

// Refuse drops what has come of the record under way, if there is one. It ends
// with reason as its error, unless it has one already.
func (p *RecordParser) Refuse(reason error) {
	if p.draft != nil {
		p.head.Err, p.draft = reason, nil
	}
}

func (p *RecordParser) begin(w words) {
	version, _ := w.number()
	id, err := record.ParseID(w.next())
	state := w.next()
	age, ok := w.number()
	*p = RecordParser{open: true, head: Parsed{ID: id, SoFar: state == soFarWord}}
	switch {
	case version != RecordVersion:
		p.head.Err = ErrVersion
	case err != nil:
		p.head.Err = err
	case !ok, state != finalWord && state != soFarWord:
		p.head.Err = errBadHead
	default:
		p.draft = &draft{Record: &record.Record{ID: id, Final: state == finalWord, Age: time.Duration(age) * time.Second}}
	}
}

func (p *RecordParser) finish() Parsed {
	parsed := p.head
	if p.draft != nil {
		if parsed.Err = p.draft.Check(); parsed.Err == nil {
			parsed.Record = p.draft.Record
		}
	}
	*p = RecordParser{}
	return parsed
}
