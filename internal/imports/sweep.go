package imports

import (
	"context"
	"strconv"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/upload"
	"doorbuster/internal/platform/periodic"
	"doorbuster/internal/store/database"
)

const (
	sweepInterval = 5 * time.Second
	// maxSweepUploads are cleared in one pass.
	maxSweepUploads = 100
)

// A stagedTable holds rows that belong to uploads.
type stagedTable interface {
	// rowsOf lists up to batchRows of an upload's rows, by rising ID.
	rowsOf(ctx context.Context, client *ent.Client, uploadID, afterID int64) ([]int64, error)
	// remove deletes those of the rows that still belong to the upload.
	remove(ctx context.Context, tx *ent.Tx, uploadID int64, ids []int64) error
}

// Run sweeps away abandoned imports until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	periodic.Job{Every: sweepInterval, Pass: s.Sweep, Log: s.Log, Failure: "cannot sweep away abandoned imports"}.Run(ctx)
	return nil
}

// Sweep gives up imports whose server has gone, and deletes the rows of abandoned ones.
func (s *Service) Sweep(ctx context.Context) error {
	if err := s.abandonSilent(ctx, sweepTimeout); err != nil {
		return err
	}
	abandoned, err := s.DB.Upload.Query().Where(upload.StateEQ(upload.StateAbandoned)).
		Order(upload.ByTouchedAt()).Limit(maxSweepUploads).All(ctx)
	if err != nil {
		return err
	}
	var pace pacer
	for _, u := range abandoned {
		if err := s.clear(ctx, &pace, u); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) clear(ctx context.Context, pace *pacer, u *ent.Upload) error {
	var table stagedTable = inviteTable{}
	if u.VoucherID != nil {
		table = poolTable{}
	}
	for after := int64(0); ; {
		ids, err := table.rowsOf(ctx, s.DB.Client, u.ID, after)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			break
		}
		if err := pace.tx(ctx, s.DB, func(tx *ent.Tx) error { return table.remove(ctx, tx, u.ID, ids) }); err != nil {
			return err
		}
		after = ids[len(ids)-1]
	}
	if u.ProgressKey != nil && time.Since(u.TouchedAt) < sweepTimeout {
		return nil // Someone may still ask how far it came.
	}
	return pace.tx(ctx, s.DB, func(tx *ent.Tx) error {
		_, err := tx.Upload.Delete().Where(upload.ID(u.ID)).Exec(ctx)
		return err
	})
}

// belongsToUpload matches an upload's rows. The sum keeps a planner from walking the whole upload to find a few IDs.
func belongsToUpload(uploadID int64) func(*entsql.Selector) {
	return database.Literal("upload_id + 0 = " + strconv.FormatInt(uploadID, 10))
}
