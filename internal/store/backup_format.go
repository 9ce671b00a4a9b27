package store

import (
	"bufio"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
)

// A backup is backupMagic and then one gzip stream of gob values: a backupHeader, and backupChunks
// up to one that is Last. Gzip's checksum and length show up a file that is damaged or cut short.
// Gob matches fields by name, so those of the types below must keep theirs.
const backupMagic = "sauerworld backup 1\n"

type backupHeader struct {
	// Schema is the number of migrations that the database had been through.
	Schema int
}

// backupChunk is some rows of one table. Their values lie row after row in Numbers or in
// Strings, as each column's kind says.
type backupChunk struct {
	Table   string
	Columns []backupColumn
	Rows    int
	Numbers []int64
	Strings []string
	Last    bool
}

type backupColumn struct {
	Name string
	Kind columnKind
}

// columnKind is what both databases agree on about a column's type. The numbers are stored.
type columnKind uint8

const (
	kindNumber columnKind = iota
	kindText
	kindBytes
)

var errNotBackup = errors.New("this is not a file that sauerworld backup wrote")

// IsBackup reports whether r starts as a backup does.
func IsBackup(r io.Reader) bool {
	start := make([]byte, len(backupMagic))
	_, err := io.ReadFull(r, start)
	return err == nil && string(start) == backupMagic
}

type backupWriter struct {
	buffer  *bufio.Writer
	gzip    *gzip.Writer
	encoder *gob.Encoder
}

func newBackupWriter(w io.Writer, header backupHeader) (*backupWriter, error) {
	buffer := bufio.NewWriter(w)
	if _, err := buffer.WriteString(backupMagic); err != nil {
		return nil, err
	}
	zip, err := gzip.NewWriterLevel(buffer, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	bw := &backupWriter{buffer: buffer, gzip: zip, encoder: gob.NewEncoder(zip)}
	return bw, bw.encoder.Encode(header)
}

func (w *backupWriter) write(chunk *backupChunk) error { return w.encoder.Encode(chunk) }

// finish marks the backup as whole.
func (w *backupWriter) finish() error {
	if err := w.write(&backupChunk{Last: true}); err != nil {
		return err
	}
	if err := w.gzip.Close(); err != nil {
		return err
	}
	return w.buffer.Flush()
}

type backupReader struct {
	header  backupHeader
	stream  *bufio.Reader
	decoder *gob.Decoder
}

func newBackupReader(r io.Reader) (*backupReader, error) {
	if !IsBackup(r) {
		return nil, errNotBackup
	}
	zip, err := gzip.NewReader(r)
	if err != nil {
		return nil, damaged(err)
	}
	br := &backupReader{stream: bufio.NewReader(zip)}
	br.decoder = gob.NewDecoder(br.stream)
	if err := br.decoder.Decode(&br.header); err != nil {
		return nil, damaged(err)
	}
	return br, nil
}

// next returns a chunk whose values fill its rows exactly. After the Last, the whole file is known to be sound.
func (r *backupReader) next() (backupChunk, error) {
	var chunk backupChunk
	if err := r.decoder.Decode(&chunk); err != nil {
		return chunk, damaged(err)
	}
	if chunk.Last {
		// Gzip checks its sum only on reaching the end.
		if _, err := io.Copy(io.Discard, r.stream); err != nil {
			return chunk, damaged(err)
		}
		return chunk, nil
	}
	var numbers int
	for _, column := range chunk.Columns {
		if column.Kind == kindNumber {
			numbers++
		}
	}
	if chunk.Rows < 1 || chunk.Rows > chunkRows ||
		len(chunk.Numbers) != chunk.Rows*numbers || len(chunk.Strings) != chunk.Rows*(len(chunk.Columns)-numbers) {
		return chunk, damaged(errors.New("values do not fill their rows"))
	}
	return chunk, nil
}

func damaged(err error) error {
	return fmt.Errorf("the backup is cut short or damaged (%w): use another copy", err)
}

// values returns the chunk's values, row after row, as a driver takes them.
func (c *backupChunk) values() []any {
	values := make([]any, 0, c.Rows*len(c.Columns))
	numbers, strings := c.Numbers, c.Strings
	for range c.Rows {
		for _, column := range c.Columns {
			switch column.Kind {
			case kindNumber:
				values, numbers = append(values, numbers[0]), numbers[1:]
			case kindBytes:
				values, strings = append(values, []byte(strings[0])), strings[1:]
			default:
				values, strings = append(values, strings[0]), strings[1:]
			}
		}
	}
	return values
}
