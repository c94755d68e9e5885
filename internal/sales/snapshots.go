package sales

import (
	"context"
	"maps"
	"sync"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

const snapshotLifetime = 250 * time.Millisecond

// snapshots holds vouchers as they were last read or written. A snapshot only chooses a purchase's way, to the batch
// or to a cheap refusal. Both read the row again, so a stale one costs time and never a wrong answer.
type snapshots struct {
	db    *database.DB
	reads *coalesce.Group[int64, *ent.Voucher]

	mu   sync.RWMutex
	seen map[int64]snapshot
}

type snapshot struct {
	voucher *ent.Voucher
	at      time.Time
}

func newSnapshots(db *database.DB) *snapshots {
	s := &snapshots{db: db, seen: map[int64]snapshot{}}
	s.reads = coalesce.ByKey(readLimits, s.read)
	return s
}

// get gives a recent copy of a voucher, which must not be changed, or nil if there is none.
func (s *snapshots) get(id int64, now time.Time) (*ent.Voucher, error) {
	s.mu.RLock()
	last := s.seen[id]
	s.mu.RUnlock()
	if now.Sub(last.at) <= snapshotLifetime {
		return last.voucher, nil
	}
	return s.reads.Do(id)
}

func (s *snapshots) read(ctx context.Context, ids []int64) (map[int64]*ent.Voucher, error) {
	rows, err := s.db.Sale.Voucher.Query().Where(database.In(voucher.FieldID, ids)).Modify(askIfAnyoneIsBlocked).All(ctx)
	found := make(map[int64]*ent.Voucher, len(rows))
	for _, v := range rows {
		found[v.ID] = v
		s.keep(v)
	}
	return found, err
}

// keep leaves drafts out, so that a voucher published on another server is found at once.
func (s *snapshots) keep(v *ent.Voucher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v.Phase != domain.PhaseDraft {
		s.seen[v.ID] = snapshot{v, time.Now()}
	}
}

func (s *snapshots) dropStale() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.seen, func(_ int64, last snapshot) bool { return time.Since(last.at) > snapshotLifetime })
}

// Changed is called after committing a change to vouchers elsewhere, so that purchases take the right way at once.
func (s *Service) Changed(voucherIDs ...int64) {
	s.snapshots.mu.Lock()
	defer s.snapshots.mu.Unlock()
	for _, id := range voucherIDs {
		delete(s.snapshots.seen, id)
	}
}
