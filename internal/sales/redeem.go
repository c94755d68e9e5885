package sales

import (
	"context"
	"fmt"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
	"doorbuster/internal/store/redisconn"
)

// Each account or key may try this many wrong codes in a window, over all servers.
const (
	maxWrongCodes   = 20
	wrongCodeWindow = time.Minute
)

var (
	errNoCode        = domain.NewError(domain.NotFound, "sales.unknownCode").At("code")
	errWrongMerchant = domain.NewError(domain.WrongMerchant, "sales.wrongMerchant").At("code")
)

// OrderByCode looks a code up without using it. It gives nil for an unknown code, or another merchant's.
func (s *Service) OrderByCode(ctx context.Context, who domain.Caller, code string) (*ent.Order, error) {
	found, err := s.findCodeWithinLimit(ctx, who, code)
	if err == errNoCode || err == errWrongMerchant {
		return nil, nil
	}
	return found, err
}

// Redeem uses a code, once. A repeat by the same caller with the same key succeeds and changes nothing.
func (s *Service) Redeem(ctx context.Context, who domain.Caller, code string, key *string) (*ent.Order, error) {
	if key != nil {
		if problem := domain.CheckText("idempotencyKey", *key, 1, domain.MaxKeyChars); problem != nil {
			return nil, problem
		}
		key = new(callerKey(who) + ":" + *key) // Two tills that both count from 1 must not both succeed.
	}
	found, err := s.findCodeWithinLimit(ctx, who, code)
	if err != nil {
		return nil, err
	}
	return s.amend(who, &amendment{job: job{voucherID: found.VoucherID}, orderID: found.ID, rule: func(vs *voucherState, o *ent.Order) error {
		return vs.redeem(who, o, key)
	}})
}

func callerKey(who domain.Caller) string { return fmt.Sprintf("%s:%d", who.Kind, who.ID) }

// findCodeWithinLimit finds a code's order. Past the limit, a right guess gets the same answer as a wrong one.
func (s *Service) findCodeWithinLimit(ctx context.Context, who domain.Caller, code string) (*ent.Order, error) {
	if problem := domain.CheckText("code", code, 1, 2*domain.MaxCodeChars); problem != nil {
		return nil, problem
	}
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	found, err := s.findCode(ctx, who, code)
	if err != nil && !domain.CodeOf(err).IsRefusal() {
		return nil, database.Explain(err)
	}
	counter := "codes:" + callerKey(who)
	// Each guess is one atomic step on the counter, so a burst is judged as if its guesses had come one by one.
	var verdict redisconn.Verdict
	var failure error
	if err == nil {
		verdict, failure = s.guesses.Check(ctx, counter, maxWrongCodes)
	} else {
		verdict, failure = s.guesses.Allow(ctx, counter, maxWrongCodes, wrongCodeWindow)
	}
	if failure != nil {
		return nil, domain.Outage(failure)
	}
	if !verdict.Allowed {
		return nil, domain.NewError(domain.RateLimited, "sales.tooManyWrongCodes",
			"Seconds", int(verdict.RetryAfter.Seconds())+1)
	}
	return found, err
}

// findCode tries all readings of a code in one statement. With a statement for each, a right guess would reach the
// counter ahead of the wrong ones in its burst.
func (s *Service) findCode(ctx context.Context, who domain.Caller, typed string) (*ent.Order, error) {
	exact, folded := domain.UnfoldedCodeKey(typed), domain.CodeKey(typed)
	readings := []string{exact, folded, domain.MisreadKey(folded)} // The best first.
	matches, err := s.DB.Order.Query().Where(order.Or(
		order.CodeKey(exact), order.CodeKey(folded), order.And(order.CodeKey(readings[2]), order.CodeTextIsNil()),
	)).All(ctx)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, errNoCode
	}
	found := slices.MinFunc(matches, func(x, y *ent.Order) int {
		return slices.Index(readings, *x.CodeKey) - slices.Index(readings, *y.CodeKey)
	})
	if who.MerchantID == 0 {
		return found, nil
	}
	v, err := s.DB.Voucher.Get(ctx, found.VoucherID)
	if err != nil {
		return nil, err
	}
	if !who.Serves(v.MerchantID) {
		return nil, errWrongMerchant
	}
	return found, nil
}

func (vs *voucherState) redeem(who domain.Caller, o *ent.Order, key *string) error {
	switch {
	case !who.Serves(vs.MerchantID):
		return errWrongMerchant
	case o.Status == domain.Redeemed && key != nil && o.RedeemKey != nil && *key == *o.RedeemKey:
		return nil
	case o.Status == domain.Redeemed:
		used := domain.NewError(domain.AlreadyRedeemed, "sales.alreadyRedeemed")
		used.OrderID = o.ID
		return used.At("code")
	case o.Status != domain.Confirmed:
		return wrongState("sales.voidCode").At("code")
	case o.ValidFrom != nil && vs.now.Before(*o.ValidFrom):
		return domain.NewError(domain.NotYetValid, "sales.notYetValid",
			"Time", o.ValidFrom.UTC().Format(time.RFC3339)).At("code")
	case o.LapsedAt(vs.now):
		return domain.NewError(domain.NoLongerValid, "sales.noLongerValid",
			"Time", o.ValidUntil.UTC().Format(time.RFC3339)).At("code")
	}
	o.RedeemedBy, o.RedeemKey = &who.Name, key
	vs.setStatus(o, domain.Redeemed)
	vs.audit(who, audit.Entry{Subject: "order", Verb: "redeemed", ID: o.ID, Name: o.Title,
		Changes: audit.Changes{}.With("status", domain.Confirmed, o.Status)})
	return nil
}
