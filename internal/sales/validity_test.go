package sales_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
)

func TestNothingIsSoldOrPaidForPastItsValidity(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		until := s.Clock.Freeze().Add(time.Minute)
		sale := s.Sale(vars{"waitingList": true}, priced(vars{"stock": 1, "validUntil": until}))
		held := s.Buyer("kim").Buy(sale.VoucherID, "a")
		const join = `mutation($id: ID!) { joinQueue(voucherId: $id) { ` + problem + ` } }`
		id := vars{"id": sale.VoucherID}
		s.Buyer("lee").Must(join, id)
		hold := s.As(domain.Owner).Must(`query($id: ID!) { order(id: $id) { expiresAt } }`, vars{"id": held.OrderID})
		assert.WithinDuration(t, until, hold.Time("order.expiresAt"), time.Microsecond, "the hold ends with the validity")

		s.Clock.Advance(time.Minute)
		assert.Equal(t, domain.PaymentTooLate, pay(s, held.OrderID, "early", "8.20", "USD").Code())
		sweep(t, s)
		assert.Equal(t, domain.PaymentTooLate, pay(s, held.OrderID, "late", "8.20", "USD").Code())
		assert.True(t, readOrder(s, held.OrderID).Bool("order.refundDue"))
		assert.Equal(t, 1, stored(t, s, sale).Orders(), "the waiting list is not served")
		assert.Equal(t, domain.Ended, s.Buyer("ann").Buy(sale.VoucherID, "a").Code())
		assert.Equal(t, domain.Ended, s.Buyer("ann").Do(join, id).Code())
		assert.Equal(t, held.OrderID, s.Buyer("kim").Buy(sale.VoucherID, "a").OrderID, "a key still finds its order")

		lists := s.Anonymous().Must(`{ ended: vouchers(status: [ENDED]) { nodes { status campaign { status } } }
			others: vouchers(status: [ON_SALE, SOLD_OUT]) { totalCount } }`, nil)
		assert.JSONEq(t, `[{"status": "ENDED", "campaign": {"status": "LIVE"}}]`, lists.JSON("ended.nodes"))
		assert.Zero(t, lists.Int("others.totalCount"))

		// A longer validity reopens the sale, but the old order keeps its own.
		s.As(domain.Owner).Must(`mutation($id: ID!) { updateVoucher(id: $id, changes: {validUntil: null}) { `+problem+` } }`, id)
		adjust(s, sale.VoucherID, 5, "more").OK()
		sweep(t, s)
		assert.Equal(t, domain.PaymentTooLate, pay(s, held.OrderID, "later", "8.20", "USD").Code())
		s.Buyer("ann").Buy(sale.VoucherID, "a").OK()
	})
}

func TestAVoucherThatCouldNeverBeUsedIsNotPublished(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		now := s.Clock.Freeze()
		soon, later := now.Add(time.Hour), now.Add(2*time.Hour)
		for _, draft := range []apptest.Sale{
			s.Draft(nil, vars{"validUntil": now}),
			s.Draft(vars{"startsAt": later}, vars{"validUntil": soon}),
			s.Draft(vars{"allocation": "DRAW", "drawAt": later}, vars{"validUntil": soon}),
		} {
			answer := s.As(domain.Owner).Do(`mutation($id: ID!) { publishCampaign(id: $id) { `+problem+` } }`, vars{"id": draft.CampaignID})
			require.Equal(t, domain.InvalidState, answer.Code())
			assert.Contains(t, answer.Problem().Message, "Coffee")
		}
	})
}

func TestWithdrawingLeftoversAfterTheEndIsNoSellOut(t *testing.T) {
	each(t, func(t *testing.T, s *apptest.Shop) {
		sale := s.Sale(nil, nil)
		s.Buyer("kim").Buy(sale.VoucherID, "a").OK()
		change(s, "endCampaign", sale)
		adjust(s, sale.VoucherID, -9, "leftovers").OK()
		assert.Nil(t, stored(t, s, sale).SoldOutAt)
	})
}
