package payments

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/payment"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// The notices on a payment, as the API names them.
const (
	noticePartlyRefunded = "PARTLY_REFUNDED"
	noticeRefunded       = "REFUNDED"
	noticeDisputed       = "DISPUTED"
	noticeDisputeWon     = "DISPUTE_WON"
)

// The reasons for a failed refund that are Doorbuster's own, in the style of Stripe's.
const (
	failureDisputeWon = "dispute_won"
	failureOutside    = "dashboard_refund_failed"
)

// awaitsRefund matches a payment whose refund has yet to be started.
var awaitsRefund = payment.And(payment.StatusEQ(domain.RefundDue), payment.RefundKeyIsNil(), payment.RefundFailureIsNil())

// balance sets one payment's shares beside what the provider says has gone back.
type balance struct {
	Reversals
	shares []*ent.Payment
}

// standing finds the refund that Doorbuster has made of a share, and that has not failed.
func (b *balance) standing(share *ent.Payment) (Refund, bool) {
	return b.find(func(r Refund) bool { return r.OrderID == share.OrderID && r.State != RefundFailed })
}

// failed finds the failure of a share's latest attempt.
func (b *balance) failed(share *ent.Payment) (Refund, bool) {
	return b.find(func(r Refund) bool {
		return share.RefundKey != nil && r.Key == *share.RefundKey && r.State == RefundFailed
	})
}

func (b *balance) find(matches func(Refund) bool) (Refund, bool) {
	if i := slices.IndexFunc(b.Refunds, matches); i >= 0 {
		return b.Refunds[i], true
	}
	return Refund{}, false
}

// outside reports whether a refund that someone made in the provider's dashboard is in one of the states.
func (b *balance) outside(states ...RefundState) bool {
	_, found := b.find(func(r Refund) bool { return r.OrderID == 0 && slices.Contains(states, r.State) })
	return found
}

// left is what the provider still holds.
func (b *balance) left() (minor int64) {
	for _, share := range b.shares {
		minor += share.AmountMinor
	}
	for _, r := range b.Refunds {
		if r.State != RefundFailed {
			minor -= r.AmountMinor
		}
	}
	return minor
}

// owed is what is left, less the price of the orders that stand. So what staff have already paid back in the dashboard
// is not paid again.
func (b *balance) owed() int64 {
	minor := b.left()
	for _, share := range b.shares {
		if share.Status == domain.Accepted {
			minor -= share.AmountMinor - *cmp.Or(share.GoodwillMinor, new(int64))
		}
	}
	return minor
}

// unclaimed is what is left that neither pays for an order nor is known to be due.
func (b *balance) unclaimed() int64 {
	minor := b.owed()
	for _, share := range b.shares {
		if share.Status == domain.RefundDue {
			minor -= share.AmountMinor
		}
	}
	return minor
}

func (b *balance) notice() string {
	switch refunded := b.outside(RefundPending, RefundSucceeded); {
	case b.Disputed:
		return noticeDisputed
	case refunded && b.left() <= 0:
		return noticeRefunded
	case refunded:
		return noticePartlyRefunded
	case b.DisputeWon:
		return noticeDisputeWon
	}
	return ""
}

// reconcile brings a paid checkout's orders and the provider into line, and reports whether a refund is still pending.
// It lists the refunds before it makes one, because the provider forgets an idempotency key after a day.
func (s *Service) reconcile(ctx context.Context, c *ent.Checkout) (pending bool, err error) {
	b := &balance{}
	if b.shares, err = s.keyedShares(ctx, c); err != nil {
		return false, err
	}
	if err := s.pace.wait(ctx, readReversals); err != nil {
		return false, err
	}
	b.Reversals, err = s.Provider.Reversals(ctx, *c.Reference)
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return false, s.failAll(b.shares, refusal.Reason)
	} else if err != nil {
		return false, err
	}
	for _, share := range b.shares {
		if err := s.followOutside(b, share); err != nil {
			return false, err
		}
		if err := s.followRefund(ctx, b, share); err != nil {
			return false, err
		}
	}
	_, pending = b.find(func(r Refund) bool { return r.State == RefundPending })
	return pending, nil
}

// keyedShares reads a payment's shares, having stored an idempotency key for each that has newly fallen due.
func (s *Service) keyedShares(ctx context.Context, c *ent.Checkout) ([]*ent.Payment, error) {
	query := s.DB.Payment.Query().Order(payment.ByOrderID()).
		Where(database.In(payment.FieldOrderID, c.OrderIds), payment.Reference(*c.Reference), payment.ProviderNotNil())
	unkeyed, err := query.Clone().Where(awaitsRefund).All(ctx)
	if err != nil {
		return nil, err
	}
	for _, share := range unkeyed {
		if err := s.Sales.SetRefundKey(s.actor, share, newKey()); err != nil {
			return nil, err
		}
	}
	return query.All(ctx)
}

func (s *Service) failAll(shares []*ent.Payment, reason string) (err error) {
	for _, share := range shares {
		if share.Status == domain.RefundDue {
			err = errors.Join(err, s.Sales.FailRefund(s.actor, share, reason))
		}
	}
	return err
}

// followOutside acts on refunds in the provider's dashboard, and on disputes.
func (s *Service) followOutside(b *balance, share *ent.Payment) error {
	was, notice := *cmp.Or(share.Notice, new(string)), b.notice()
	_, refundedHere := b.standing(share)
	switch {
	case reverses(notice) && !refundedHere:
		if notice == was && share.Status == domain.Refunded {
			return nil
		}
		return s.Sales.ReversePayment(s.actor, share, notice)
	case notice == was:
		return nil
	case reverses(was) && !refundedHere && share.Status == domain.Refunded && share.GoodwillMinor == nil:
		// The shop has the money again, and the buyer has no voucher. Staff decide what to do.
		reason := failureOutside
		if was == noticeDisputed {
			reason = failureDisputeWon
		}
		if err := s.Sales.FailRefund(s.actor, share, reason); err != nil {
			return err
		}
	}
	if notice == "" {
		return s.Sales.SetNotice(s.actor, share, nil)
	}
	return s.Sales.SetNotice(s.actor, share, &notice)
}

func reverses(notice string) bool { return notice == noticeRefunded || notice == noticeDisputed }

// followRefund takes a share's own refund one step on.
func (s *Service) followRefund(ctx context.Context, b *balance, share *ent.Payment) error {
	if made, found := b.standing(share); found {
		if made.State == RefundSucceeded && share.Status == domain.RefundDue {
			return s.Sales.FinishRefund(s.actor, share)
		}
		return nil
	}
	if reverses(b.notice()) || share.RefundFailure != nil {
		return nil
	}
	if failed, found := b.failed(share); found {
		return s.Sales.FailRefund(s.actor, share, failed.Failure)
	}
	switch {
	case share.Status == domain.Refunded && share.RefundKey != nil && b.outside(RefundFailed) && b.unclaimed() > 0:
		// A refund in the dashboard was taken for this share's, and has failed since.
		return s.Sales.FailRefund(s.actor, share, failureOutside)
	case share.Status != domain.RefundDue || share.RefundKey == nil:
		return nil
	case b.outside(RefundPending):
		return nil // How much is owed depends on how that one ends.
	case b.owed() <= 0:
		return s.Sales.FinishRefund(s.actor, share)
	}
	return s.refund(ctx, b, share, min(share.AmountMinor, b.owed()))
}

func (s *Service) refund(ctx context.Context, b *balance, share *ent.Payment, minor int64) error {
	if err := s.pace.wait(ctx, makeRefunds); err != nil {
		return err
	}
	asked := Refund{Key: *share.RefundKey, OrderID: share.OrderID, AmountMinor: minor, Currency: share.Currency}
	made, err := s.Provider.Refund(ctx, share.Reference, asked)
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		return s.Sales.FailRefund(s.actor, share, refusal.Reason)
	}
	if errors.Is(err, ErrKeySpent) && minor == b.left() {
		// A new key is safe only here, where the provider itself would refuse to pay the sum twice. A refund of a part
		// keeps its key until the provider has forgotten the failure.
		err = errors.Join(err, s.Sales.SetRefundKey(s.actor, share, newKey()))
	}
	if err != nil {
		return err
	}
	b.Refunds = append(b.Refunds, made)
	switch made.State {
	case RefundSucceeded:
		return s.Sales.FinishRefund(s.actor, share)
	case RefundFailed:
		return s.Sales.FailRefund(s.actor, share, made.Failure)
	}
	return nil
}
