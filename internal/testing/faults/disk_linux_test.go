package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"doorbuster/internal/store/database"
)

// limitFiles makes every write past an offset fail, in any file of the server's, as on a full disk. It needs no root.
func limitFiles(s *server, bytes uint64) error {
	var limit unix.Rlimit
	if err := unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, nil, &limit); err != nil {
		return err
	}
	limit.Cur = min(bytes, limit.Max)
	return unix.Prlimit(s.PID(), unix.RLIMIT_FSIZE, &limit, nil)
}

func fillDisk(r *run, ctx context.Context) error {
	// Not a whole number of pages, so that the write that fails is left torn.
	const roomBytes = 50_001
	journal, err := os.Stat(filepath.Join(r.database.DataDir, database.SQLiteFile+"-wal"))
	if err != nil {
		return err
	}
	if err := limitFiles(r.servers[0], uint64(journal.Size())+roomBytes); err != nil {
		return err
	}
	return await(ctx, func() error {
		if a := r.probe(ctx, r.servers[0], r.shop.main); a.code != unavailable || !strings.Contains(a.message, "disk is full") {
			return fmt.Errorf("a purchase on a full disk was answered %s %s", a.code, a.message)
		}
		return nil
	})
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	options := quiet("")
	options.Embedded = true
	performCleanly(t, options, []fault{
		{name: "Disk full, then room again", inject: func(r *run, ctx context.Context) error {
			return errors.Join(fillDisk(r, ctx), limitFiles(r.servers[0], unix.RLIM_INFINITY))
		}},
		{name: "Disk full, then SIGKILL", inject: func(r *run, ctx context.Context) error {
			return errors.Join(fillDisk(r, ctx), r.killAny(ctx))
		}},
	})
}
