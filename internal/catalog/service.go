// Package catalog keeps campaigns and vouchers. It sets a voucher's first stock, and never changes it.
package catalog

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/limits"
	"doorbuster/internal/store/database"
)

// MaxVouchers is how many vouchers one campaign may have. A change to the campaign locks them all.
const MaxVouchers = 500

// Config is what a Service needs.
type Config struct {
	DB    *database.DB
	Clock domain.Clock
	// Log is slog's default if nil.
	Log *slog.Logger
	// OnChange, if set, is told of vouchers that a committed change made, edited or deleted.
	OnChange func(voucherIDs ...int64)
}

// Service edits and lists the catalogue.
type Service struct {
	Config
	begin func(context.Context, func(*ent.Tx) error) error
}

// New makes a Service.
func New(cfg Config) *Service {
	if cfg.Log == nil {
		cfg.Log = slog.Default()
	}
	return &Service{cfg, cfg.DB.Tx}
}

// edit is one transaction's work on one campaign.
type edit struct {
	db    *database.DB
	tx    *ent.Tx
	clock domain.Clock
	now   time.Time

	campaign *ent.Campaign
	// vouchers are all of the campaign's, oldest first, as they were when locked.
	vouchers []*ent.Voucher

	entries []audit.Entry
	touched []int64
	created []*ent.Voucher
	removed []*ent.Voucher
}

// transact runs work, audits it in the same transaction, and then tells of the change.
func (s *Service) transact(ctx context.Context, who domain.Caller, work func(*edit) error) (*ent.Campaign, error) {
	e := &edit{db: s.DB, clock: s.Clock}
	err := s.begin(ctx, func(tx *ent.Tx) error {
		e.tx, e.now = tx, s.Clock.Now()
		if err := work(e); err != nil {
			return err
		}
		if len(e.touched) > 0 && e.campaign != nil {
			if err := limits.ApplyCampaign(ctx, s.DB, tx, e.campaign, e.now); err != nil {
				return err
			}
		}
		if len(e.entries) == 0 {
			return nil
		}
		// One statement, since a sale waits for these locks.
		records := make([]*ent.AuditEntryCreate, len(e.entries))
		for i, entry := range e.entries {
			records[i] = audit.Prepare(tx, who, e.now, entry)
		}
		return tx.AuditEntry.CreateBulk(records...).Exec(ctx)
	})
	if (err == nil || errors.Is(err, database.ErrCommitUnknown)) && len(e.touched) > 0 && s.OnChange != nil {
		s.OnChange(e.touched...)
	}
	if err != nil {
		return nil, err
	}
	s.clearEntries(ctx, e.removed)
	return e.campaign, nil
}

// change is transact with a campaign and its vouchers locked. Missing is the answer if there is no such campaign.
func (s *Service) change(
	ctx context.Context, who domain.Caller, id int64, missing *domain.Error, work func(*edit) error,
) (*ent.Campaign, error) {
	return s.transact(ctx, who, func(e *edit) error {
		if err := e.lock(ctx, id, missing); err != nil {
			return err
		}
		return work(e)
	})
}

func (e *edit) lock(ctx context.Context, campaignID int64, missing *domain.Error) (err error) {
	if e.campaign, e.vouchers, err = e.db.LockCampaign(ctx, e.tx, campaignID); err != nil {
		return err
	}
	if e.campaign == nil {
		return missing
	}
	e.now = e.clock.Now() // The campaign may have ended during the wait for its locks.
	return nil
}

func (e *edit) status() domain.CampaignStatus { return e.campaign.StatusAt(e.now) }

func checkVersion(ifVersion *int, version int) *domain.Error {
	if ifVersion == nil || *ifVersion == version {
		return nil
	}
	return domain.NewError(domain.StaleVersion, "catalog.staleVersion").At("ifVersion")
}
