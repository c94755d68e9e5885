package imports

import (
	"bufio"
	"cmp"
	"container/heap"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"doorbuster/internal/platform/spool"
)

const (
	// runBytes of values are sorted in memory before they move to a temporary file.
	runBytes = 4 << 20
	// valueBytes is what a value costs beside its text.
	valueBytes = 48
	// headerBytes hold a stored value's line and the lengths of its two texts.
	headerBytes = 8
)

// A value is one row of a file. Two values with one key are the same code or buyer.
type value struct {
	key, text string
	line      int
}

func compareValues(a, b value) int {
	return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.line, b.line))
}

// A sorter puts any number of values in order of key, in bounded memory. The standard library sorts only in memory,
// where a million rows at the longest take 500 MB, and sorting in the database would write them all before the first
// check, also in a dry run.
type sorter struct {
	held      []value
	heldBytes int
	file      *spool.File
	// ends has the offset after each sorted run in file.
	ends []int64
}

func (s *sorter) add(v value) error {
	s.held = append(s.held, v)
	if s.heldBytes += valueBytes + len(v.key) + len(v.text); s.heldBytes < runBytes {
		return nil
	}
	return s.spill()
}

func (s *sorter) spill() (err error) {
	if s.file == nil {
		if s.file, err = spool.New(); err != nil {
			return err
		}
	}
	slices.SortFunc(s.held, compareValues)
	out := bufio.NewWriter(s.file)
	for _, v := range s.held {
		record := binary.LittleEndian.AppendUint32(out.AvailableBuffer(), uint32(v.line))
		record = binary.LittleEndian.AppendUint16(record, uint16(len(v.key)))
		record = binary.LittleEndian.AppendUint16(record, uint16(len(v.text)))
		_, _ = out.Write(append(append(record, v.key...), v.text...)) // Flush reports the first failure.
	}
	if err := out.Flush(); err != nil {
		return fmt.Errorf("spool values: %w", err)
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.ends, s.held, s.heldBytes = append(s.ends, end), s.held[:0], 0
	return err
}

// each visits the values by key, and those of one key by line.
func (s *sorter) each(visit func(value) error) error {
	if s.file != nil {
		return s.merge(visit)
	}
	slices.SortFunc(s.held, compareValues)
	for _, v := range s.held {
		if err := visit(v); err != nil {
			return err
		}
	}
	return nil
}

func (s *sorter) merge(visit func(value) error) error {
	if len(s.held) > 0 {
		if err := s.spill(); err != nil {
			return err
		}
	}
	s.held = nil
	open, start := runs{}, int64(0)
	for _, end := range s.ends {
		r := &run{in: bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), 16<<10)}
		if err := r.advance(); err != nil {
			return err
		}
		heap.Push(&open, r)
		start = end
	}
	for len(open) > 0 {
		if err := visit(open[0].head); err != nil {
			return err
		}
		switch err := open[0].advance(); {
		case errors.Is(err, io.EOF):
			heap.Pop(&open)
		case err != nil:
			return err
		default:
			heap.Fix(&open, 0)
		}
	}
	return nil
}

func (s *sorter) close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing in it is needed any more.
	}
}

// A run is a sorted stretch of the file.
type run struct {
	in   *bufio.Reader
	head value
}

func (r *run) advance() error {
	header, err := r.in.Peek(headerBytes)
	if err != nil {
		return err
	}
	line := int(binary.LittleEndian.Uint32(header))
	keyBytes, textBytes := int(binary.LittleEndian.Uint16(header[4:])), int(binary.LittleEndian.Uint16(header[6:]))
	record, err := r.in.Peek(headerBytes + keyBytes + textBytes)
	if err != nil {
		return fmt.Errorf("read spooled value: %v", err) // Here even io.EOF is a failure.
	}
	texts := string(record[headerBytes:])
	r.head = value{texts[:keyBytes], texts[keyBytes:], line}
	_, err = r.in.Discard(len(record))
	return err
}

// runs is a heap with the lowest head first.
type runs []*run

func (h runs) Len() int           { return len(h) }
func (h runs) Less(i, j int) bool { return compareValues(h[i].head, h[j].head) < 0 }
func (h runs) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *runs) Push(r any)        { *h = append(*h, r.(*run)) }
func (h *runs) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
