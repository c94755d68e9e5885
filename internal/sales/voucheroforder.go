package sales

import (
	"context"
	"sync"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/platform/coalesce"
	"doorbuster/internal/store/database"
)

// recentOrders is about how many of this server's newest orders can be paid for without a look-up.
const recentOrders = 1<<16 - 15 // A prime, since the low bits of Snowflake IDs repeat.

// voucherOfOrder finds an order's voucher. It needs no lock on a row, since an order never changes its voucher.
type voucherOfOrder struct {
	db    *database.DB
	reads *coalesce.Group[int64, int64]

	mu     sync.RWMutex
	recent []orderAndVoucher
}

type orderAndVoucher struct{ orderID, voucherID int64 }

func newVoucherOfOrder(db *database.DB) *voucherOfOrder {
	o := &voucherOfOrder{db: db, recent: make([]orderAndVoucher, recentOrders)}
	o.reads = coalesce.ByKey(readLimits, o.read)
	return o
}

// get gives 0 if there is no such order.
func (o *voucherOfOrder) get(orderID int64) (voucherID int64, err error) {
	o.mu.RLock()
	known := o.recent[uint64(orderID)%recentOrders]
	o.mu.RUnlock()
	if known.orderID == orderID {
		return known.voucherID, nil
	}
	return o.reads.Do(orderID)
}

func (o *voucherOfOrder) read(ctx context.Context, ids []int64) (map[int64]int64, error) {
	rows, err := o.db.Sale.Order.Query().Where(database.In(order.FieldID, ids)).Select(order.FieldVoucherID).All(ctx)
	found := make(map[int64]int64, len(rows))
	for _, row := range rows {
		found[row.ID] = row.VoucherID
	}
	return found, err
}

func (o *voucherOfOrder) keep(committed []*ent.Order) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, made := range committed {
		o.recent[uint64(made.ID)%recentOrders] = orderAndVoucher{made.ID, made.VoucherID}
	}
}
