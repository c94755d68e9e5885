// Package spool makes temporary files for data too large to hold in memory.
package spool

import (
	"errors"
	"fmt"
	"os"
)

// A File is a temporary file that disappears when it is closed.
type File struct {
	*os.File
	unlinked bool
}

// New creates an empty file that only this user can read. Where the system
// allows it the name is removed at once, so that a killed server leaves no
// codes or buyer IDs behind.
func New() (*File, error) {
	f, err := os.CreateTemp("", "doorbuster-*")
	if err != nil {
		return nil, fmt.Errorf("create temporary file: %w", err)
	}
	return &File{File: f, unlinked: os.Remove(f.Name()) == nil}, nil
}

// Close closes and removes the file.
func (f *File) Close() error {
	err := f.File.Close()
	if f.unlinked {
		return err
	}
	return errors.Join(err, os.Remove(f.Name()))
}
