package sheets

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"doorbuster/internal/platform/spool"
)

const (
	// maxSharedStrings bounds the index, at four bytes a string.
	maxSharedStrings = 12_000_000
	// stringBufferBytes of text are held before they move to a temporary file.
	stringBufferBytes = 8 << 20
)

// sharedStrings is the table of texts that a workbook's cells refer to by number.
type sharedStrings struct {
	ends    []uint32
	file    *spool.File
	spooled uint32 // The bytes in file; tail has the rest.
	tail    []byte
}

func (s *sharedStrings) load(x *xmlStream) error {
	for {
		token, err := x.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if e, ok := token.(xml.StartElement); !ok || e.Name.Local != "si" {
			continue
		}
		c, err := x.content(true)
		if err != nil {
			return err
		}
		if err := s.add(c.text); err != nil {
			return err
		}
	}
}

func (s *sharedStrings) add(text string) (err error) {
	if len(s.ends) == maxSharedStrings {
		return NewProblem(0, "sheets.tooManyTexts", "Max", maxSharedStrings/1_000_000)
	}
	s.tail = append(s.tail, text...)
	s.ends = append(s.ends, s.spooled+uint32(len(s.tail)))
	if len(s.tail) < stringBufferBytes {
		return nil
	}
	if s.file == nil {
		if s.file, err = spool.New(); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.tail); err != nil {
		return fmt.Errorf("spool shared strings: %w", err)
	}
	s.spooled, s.tail = s.spooled+uint32(len(s.tail)), s.tail[:0]
	return nil
}

func (s *sharedStrings) get(index int) (string, error) {
	if index < 0 || index >= len(s.ends) {
		return "", damagedWorkbook()
	}
	start, end := uint32(0), s.ends[index]
	if index > 0 {
		start = s.ends[index-1]
	}
	if start >= s.spooled {
		return string(s.tail[start-s.spooled : end-s.spooled]), nil
	}
	text := make([]byte, end-start)
	if _, err := s.file.ReadAt(text, int64(start)); err != nil {
		return "", fmt.Errorf("read shared string: %w", err)
	}
	return string(text), nil
}

func (s *sharedStrings) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
