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
// Gob matches fields by name, so those of these types must keep theirs.
const backupMagic = "sauerworld backup 1\n"

type backupHeader struct {
	// Schema is the number of migrations that the database had been through.
	Schema int
}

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
	if !chunk.whole() {
		return chunk, damaged(errors.New("values do not fill their rows"))
	}
	return chunk, nil
}

func damaged(err error) error {
	return fmt.Errorf("the backup is cut short or damaged (%w): use another copy", err)
}
