package sales

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"doorbuster/ent"
	"doorbuster/ent/shop"
	"doorbuster/ent/voucher"
	"doorbuster/ent/webhook"
	"doorbuster/internal/domain"
	"doorbuster/internal/limits"
	"doorbuster/internal/store/database"
)

// command is something that a batch can do to one voucher. Neither method does I/O.
type command interface {
	// declareReads says what apply will look at, so that one statement can read it for the whole batch.
	declareReads(vs *voucherState)
	// apply changes the voucher's state or refuses. If the transaction is tried again, it is called again on a fresh state.
	apply(vs *voucherState) error
}

// idsToSkip says how many IDs to throw away before each attempt. A counter that Redis has lost hands out IDs that
// are in use, and must be pushed past them.
var idsToSkip = []int{0, 1 << 8, 1 << 12, 1 << 16, 1 << 19}

// maxLockWaits lets work without a deadline of its own wait about five seconds for a row.
const maxLockWaits = 10

// maxClashes bounds the attempts of work that keeps losing a shared limit's slots to other transactions.
const maxClashes = 50

// work is one transaction on some vouchers.
type work struct {
	begin      func(context.Context, func(*ent.Tx) error) error
	lock       func(*entsql.Selector)
	voucherIDs []int64
	// ids is the most orders and entries that it can make.
	ids int
	// decide loads what it needs into the ledger, and changes it.
	decide func(tx *ent.Tx, l *ledger) error
}

// commitBatch leaves a result in each job, unless it fails as a whole. If a batch of several vouchers is rolled back
// by a fault in someone's data, each voucher gets a transaction of its own, so that only the faulty one fails.
func (s *Service) commitBatch(ctx context.Context, all *batch) error {
	s.Meter.Batch(len(all.jobs))
	err := s.commitTogether(ctx, all)
	faultyData := domain.CodeOf(err) == domain.Internal || database.IsDuplicate(err)
	if !faultyData || errors.Is(err, database.ErrCommitUnknown) || len(all.lanes) == 1 || ctx.Err() != nil {
		return err
	}
	for _, one := range all.lanes {
		jobs := slices.DeleteFunc(slices.Clone(all.jobs), func(j *job) bool { return j.voucherID != one.voucherID })
		alone := *all
		alone.jobs, alone.lanes = jobs, []*lane{one}
		if err := s.commitTogether(ctx, &alone); err != nil {
			for _, j := range jobs {
				j.result = err
			}
		}
	}
	return nil
}

func (s *Service) commitTogether(ctx context.Context, batch *batch) error {
	w := work{begin: s.DB.SaleTx, lock: s.DB.LockSkippingBusy}
	missing := errContended
	if batch.waitsForLocks {
		w.lock, missing = s.DB.Lock, errNoVoucher
	}
	for _, lane := range batch.lanes {
		w.voucherIDs = append(w.voucherIDs, lane.voucherID)
	}
	for _, j := range batch.jobs {
		w.ids += j.newIDs
	}
	w.decide = func(tx *ent.Tx, l *ledger) error {
		batch.signalProgress()
		defer batch.signalProgress()
		for _, j := range batch.jobs {
			if vs := l.vouchers[j.voucherID]; vs != nil {
				j.command.declareReads(vs)
			}
		}
		if err := l.load(ctx, s.DB, tx.Client()); err != nil {
			return err
		}
		for _, j := range batch.jobs {
			j.result = missing
			if vs := l.vouchers[j.voucherID]; vs != nil {
				j.result = j.command.apply(vs)
			}
		}
		return nil
	}
	return s.transact(ctx, w)
}

// transactOnVoucher runs a transaction on one voucher outside the batcher, for staff and for background work.
func (s *Service) transactOnVoucher(
	ctx context.Context, voucherID int64, ids int, decide func(*ent.Tx, *voucherState) error,
) error {
	return s.transact(ctx, work{begin: s.DB.TxWithBriefLockWait, lock: s.DB.Lock, voucherIDs: []int64{voucherID}, ids: ids,
		decide: func(tx *ent.Tx, l *ledger) error {
			if l.vouchers[voucherID] == nil {
				return errNoVoucher
			}
			return decide(tx, l.vouchers[voucherID])
		}})
}

// transact tries again after a repeated ID or code, a lost slot or a wait for a row, and once after an outage that
// certainly committed nothing.
func (s *Service) transact(ctx context.Context, w work) (err error) {
	defer func() {
		// No request's recovery covers a batch's goroutine.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
		}
	}()
	for attempt, repeats, again := 1, 0, true; again; attempt++ {
		switch err = s.attempt(ctx, w, idsToSkip[repeats]); {
		case ctx.Err() != nil:
			again = false
		case limits.IsClash(err):
			again = attempt < maxClashes
		case database.IsDuplicate(err):
			repeats++
			again = repeats < len(idsToSkip)
		case database.IsLockTimeout(err):
			again = attempt < maxLockWaits
		default:
			again = attempt == 1 && domain.CodeOf(err) == domain.Unavailable && !errors.Is(err, database.ErrCommitUnknown)
		}
	}
	if database.IsDuplicate(err) {
		return domain.Outage(err)
	}
	return err
}

func (s *Service) attempt(ctx context.Context, w work, skip int) error {
	var ids []int64
	if w.ids > 0 {
		taken, err := s.IDs.Take(ctx, skip+w.ids)
		if err != nil {
			return domain.Outage(err)
		}
		ids = taken[skip:]
	}
	var l *ledger
	err := w.begin(ctx, func(tx *ent.Tx) error {
		vouchers, hasReceivers, err := s.lockVouchers(ctx, tx, w)
		if err != nil {
			return err
		}
		// Only now, with the rows locked, is the clock read.
		l = newLedger(s.Clock.Now(), vouchers, w.ids)
		l.ids, l.hasReceivers = ids, hasReceivers
		if err := w.decide(tx, l); err != nil {
			return err
		}
		if err := l.save(ctx, s.DB, tx); err != nil || s.QueueNotices == nil {
			return err
		}
		return s.QueueNotices(ctx, tx, l.changes.events)
	})
	if err != nil {
		return err
	}
	s.voucherOfOrder.Keep(l.changes.newOrders)
	for _, vs := range l.vouchers {
		s.snapshots.Keep(vs.Voucher)
		if vs.sold > 0 {
			s.Tally.CountOrders(vs.CampaignID, l.now, vs.sold)
		}
	}
	return nil
}

// lockVouchers also finds out whether a webhook receiver or the shop's notices want events, which else cost nothing.
func (s *Service) lockVouchers(ctx context.Context, tx *ent.Tx, w work) (vouchers []*ent.Voucher, hasReceivers bool, err error) {
	const receivers = "receivers"
	countReceivers := "(SELECT count(*) FROM " + webhook.Table + ")"
	if s.QueueNotices != nil {
		countReceivers += " + (SELECT count(*) FROM " + shop.Table + " WHERE " + shop.FieldEmailNotices + ")"
	}
	query := tx.Voucher.Query().Where(database.In(voucher.FieldID, w.voucherIDs)).Order(voucher.ByID())
	query.Modify(w.lock, askIfAnyoneIsBlocked, func(s *entsql.Selector) {
		s.AppendSelectExprAs(entsql.Raw(countReceivers), receivers)
	})
	if vouchers, err = query.All(ctx); err != nil || len(vouchers) == 0 {
		return nil, false, err
	}
	count, err := vouchers[0].Value(receivers)
	return vouchers, count != int64(0), err
}
