package database

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes the embedded database, as it was at one instant, to a new file. A server may be using the folder.
// The file appears whole or not at all. Nothing is migrated, so a newer release can back up before an upgrade.
func Backup(ctx context.Context, dataDir, target string) error {
	source, err := existingSQLite(dataDir)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%s already exists: choose a new name", target)
	}
	if err = writeBackup(ctx, source, target, linkOrRename); isNotPermitted(err) && sqliteCode(err) != 0 {
		return explainFolder(dataDir, err) // Even a reader needs files beside the database.
	}
	return err
}

// writeBackup copies the database to a temporary file, and has publish give that the target's name.
func writeBackup(ctx context.Context, source, target string, publish func(draft, target string) error) error {
	// CreateTemp makes the file private, which suits its codes and secrets.
	draft, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*.partial")
	if err != nil {
		return fmt.Errorf("cannot write to the folder %s: %w", filepath.Dir(target), errors.Unwrap(err))
	}
	defer func() {
		_ = os.Remove(draft.Name())
		_ = os.Remove(draft.Name() + "-journal")
	}()
	if err := errors.Join(copySQLite(ctx, source, draft.Name()), draft.Sync(), draft.Close()); err != nil {
		if isDiskFull(err) {
			return fmt.Errorf("cannot write %s: the disk is full or failing: %w", target, err)
		}
		return fmt.Errorf("cannot back up %s: %w", source, err)
	}
	defer syncFolder(filepath.Dir(target))
	return publish(draft.Name(), target)
}

// existingSQLite gives the embedded database's path. Opening would make an empty one out of a mistyped folder.
func existingSQLite(dataDir string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dataDir, SQLiteFile))
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return "", fmt.Errorf("there is no shop in %s: name the server's folder with --data-dir", filepath.Dir(path))
	}
	return path, err
}

func copySQLite(ctx context.Context, source, target string) error {
	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	original := newPool(sqliteConnector(source, "", false), 1)
	_, err = original.ExecContext(ctx, "VACUUM INTO ?", target)
	if err = errors.Join(err, original.Close()); err != nil {
		return err
	}
	written := newPool(sqliteConnector(target, sqliteReaderSettings, false), 1)
	var verdict string
	if err = written.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err == nil && verdict != "ok" {
		err = fmt.Errorf("the copy is damaged: %s", verdict)
	}
	return errors.Join(err, written.Close())
}

// linkOrRename gives a finished file its name. A link, unlike a rename, never replaces a file that has appeared meanwhile.
func linkOrRename(draft, target string) error {
	err := os.Link(draft, target)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Rename(draft, target) // Some file systems have no links.
	}
	return err
}
