package database

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// MovedFile marks a data folder whose shop has been moved to PostgreSQL.
const MovedFile = "moved-to-postgres.txt"

const permissionAdvice = "let the user that runs Doorbuster write to the data folder and its files, or choose another --data-dir"

// ClaimFolder keeps a second server out of a data folder until release is called. Two would share the database but
// not the embedded Redis. It refuses a folder whose shop has moved.
func ClaimFolder(dir string) (release func() error, err error) {
	if release, err = lockFolder(dir); err != nil || !HasMoved(dir) {
		return release, err
	}
	return nil, errors.Join(release(), fmt.Errorf("the shop in %s has moved to PostgreSQL, and both copies would sell the "+
		"same units: serve with --database-url and --redis-url. To undo the move, stop every server on PostgreSQL and "+
		"delete %s; orders made there will be missing here", dir, filepath.Join(dir, MovedFile)))
}

// HasMoved reports whether Move has copied the folder's shop to PostgreSQL.
func HasMoved(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, MovedFile))
	return err == nil
}

func markMoved(dir string) error {
	const note = "This shop was moved to PostgreSQL. No server starts on this folder while this file is here.\n"
	file, err := os.Create(filepath.Join(dir, MovedFile))
	if err != nil {
		return err
	}
	_, err = file.WriteString(note)
	err = errors.Join(err, file.Sync(), file.Close())
	syncFolder(dir)
	return err
}

func lockFolder(dir string) (release func() error, err error) {
	if err := makeFolder(dir); err != nil {
		return nil, err
	}
	claim := flock.New(filepath.Join(dir, "server.lock"))
	switch locked, err := claim.TryLock(); {
	case err != nil:
		return nil, explainFolder(dir, fmt.Errorf("cannot lock the data folder: %w", err))
	case !locked:
		return nil, fmt.Errorf("another Doorbuster server is using the data folder %s: stop it, or choose another --data-dir", dir)
	}
	return claim.Close, nil
}

func makeFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	return nil
}

// tryWriting writes some bytes to a new file in the folder, and removes it. Its error is the system's own.
func tryWriting(dir string, size int) error {
	file, err := os.CreateTemp(dir, ".write-test-*")
	if err == nil {
		_, err = file.Write(make([]byte, size))
		err = errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}

// explainFolder adds the cause to a failure to open the shop, where SQLite says only "unable to open database file".
func explainFolder(dir string, err error) error {
	if cause := tryWriting(dir, 1); cause != nil {
		return fmt.Errorf("cannot write to the data folder %s (%w): make room if its disk is full, or else %s", dir, cause, permissionAdvice)
	}
	if isNotPermitted(err) {
		return fmt.Errorf("%w: %s", err, permissionAdvice)
	}
	return err
}

func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // Windows cannot sync a folder.
		_ = folder.Close()
	}
}
