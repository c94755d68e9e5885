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
	"doorbuster/internal/terms"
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

// Redemption is what a till says when it uses a code. All but the code may be nil.
type Redemption struct {
	Code       string
	Key        *string
	MerchantID *int64
	Bill       *domain.Money
}

// Redeem uses a code, once. A repeat by the same caller with the same key succeeds and changes nothing.
func (s *Service) Redeem(ctx context.Context, who domain.Caller, r Redemption) (*ent.Order, error) {
	if r.Key != nil {
		if problem := domain.CheckText("idempotencyKey", *r.Key, 1, domain.MaxKeyChars); problem != nil {
			return nil, problem
		}
		r.Key = new(callerKey(who) + ":" + *r.Key) // Two tills that both count from 1 must not both succeed.
	}
	merchantID := who.MerchantID
	if r.MerchantID != nil {
		if *r.MerchantID == 0 {
			return nil, domain.NoMerchant("merchantId")
		} else if !who.Serves(r.MerchantID) {
			return nil, domain.NewError(domain.WrongMerchant, "merchants.notYourMerchant").At("merchantId")
		}
		merchantID = *r.MerchantID
	}
	found, err := s.findCodeWithinLimit(ctx, who, r.Code)
	if err != nil {
		return nil, err
	}
	at, err := findPlace(ctx, s.DB.Client, merchantID)
	if err != nil {
		return nil, database.Explain(err)
	}
	return s.amend(who, &amendment{job: job{voucherID: found.VoucherID}, orderID: found.ID, rule: func(vs *voucherState, o *ent.Order) error {
		return vs.redeem(who, o, at, r)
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
	at, err := findPlace(ctx, s.DB.Client, who.MerchantID)
	if err != nil {
		return nil, err
	}
	if at.refuses(who, v, found) {
		return nil, errWrongMerchant
	}
	return found, nil
}

func (vs *voucherState) redeem(who domain.Caller, o *ent.Order, at place, r Redemption) error {
	repeat := r.Key != nil && o.RedeemKey != nil && *r.Key == *o.RedeemKey
	switch {
	case at.refuses(who, vs.Voucher, o):
		return errWrongMerchant
	case o.Status == domain.Redeemed && repeat:
		return nil
	case o.Status == domain.Redeemed:
		used := domain.NewError(domain.AlreadyRedeemed, "sales.alreadyRedeemed")
		used.OrderID = o.ID
		return used.At("code")
	case o.Status != domain.Confirmed:
		return wrongState("sales.voidCode").At("code")
	case repeat:
		return wrongState("settlement.keyUndone").At("idempotencyKey")
	}
	merchantID, err := at.merchantOfRedemption(vs.Voucher)
	if err != nil {
		return err
	}
	if problem := terms.Judge(o, vs.now, r.Bill); problem != nil {
		return problem
	}
	if r.Bill != nil {
		minor, problem := billInMinorUnits(o, *r.Bill)
		if problem != nil {
			return problem.At("bill")
		}
		o.BillMinor, o.BillCurrency = &minor, &r.Bill.Currency
	}
	o.RedeemedBy, o.RedeemKey, o.RedeemedMerchantID = &who.Name, r.Key, merchantID
	vs.setStatus(o, domain.Redeemed)
	vs.changes.settlementLines = append(vs.changes.settlementLines, vs.settlementEvent(who, "").Redemption(o)...)
	vs.audit(who, audit.Entry{Subject: "order", Verb: "redeemed", ID: o.ID, Name: o.Title,
		Changes: audit.Changes{}.With("status", domain.Confirmed, o.Status).With("bill", nil, domain.MoneyOrNil(o.BillMinor, o.BillCurrency))})
	return nil
}

// billInMinorUnits allows the order's own currencies, even if they have been withdrawn since it was sold.
func billInMinorUnits(o *ent.Order, bill domain.Money) (int64, *domain.Error) {
	if bill.Currency == o.Currency || o.FaceCurrency != nil && bill.Currency == *o.FaceCurrency {
		return bill.MinorInAnyCurrency()
	}
	return bill.Minor()
}
