package sales

import (
	"context"
	"fmt"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/order"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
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
	found, err := s.guess(ctx, who, code)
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
		key = new(nameOf(who) + ":" + *key) // Two tills that both count from 1 must not both succeed.
	}
	found, err := s.guess(ctx, who, code)
	if err != nil {
		return nil, err
	}
	return s.amend(who, &amendment{job: job{voucherID: found.VoucherID}, orderID: found.ID, rule: func(b *book, o *ent.Order) error {
		return b.redeem(who, o, key)
	}})
}

func nameOf(who domain.Caller) string { return fmt.Sprintf("%s:%d", who.Kind, who.ID) }

// guess finds a code's order. Past the limit, a right guess gets the same answer as a wrong one.
func (s *Service) guess(ctx context.Context, who domain.Caller, code string) (*ent.Order, error) {
	if problem := domain.CheckText("code", code, 1, 2*domain.MaxCodeChars); problem != nil {
		return nil, problem
	}
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	found, err := s.findCode(ctx, who, domain.CodeKey(code))
	if err != nil && !domain.CodeOf(err).IsRefusal() {
		return nil, database.Explain(err)
	}
	counter := "codes:" + nameOf(who)
	verdict, failure := s.guesses.Check(ctx, counter, maxWrongCodes)
	if err != nil && failure == nil {
		verdict, failure = s.guesses.Allow(ctx, counter, maxWrongCodes, wrongCodeWindow)
	}
	if failure != nil {
		return nil, domain.Outage(failure)
	}
	if !verdict.Allowed {
		return nil, domain.NewError(domain.RateLimited, "sales.tooManyWrongCodes", "Seconds", int(verdict.RetryAfter.Seconds())+1)
	}
	return found, err
}

func (s *Service) findCode(ctx context.Context, who domain.Caller, key string) (*ent.Order, error) {
	found, err := s.DB.Order.Query().Where(order.CodeKey(key)).Only(ctx)
	if meant := domain.MisreadKey(key); ent.IsNotFound(err) && meant != key {
		found, err = s.DB.Order.Query().Where(order.CodeKey(meant), order.CodeTextIsNil()).Only(ctx)
	}
	if ent.IsNotFound(err) {
		return nil, errNoCode
	} else if err != nil || who.MerchantID == 0 {
		return found, err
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

func (b *book) redeem(who domain.Caller, o *ent.Order, key *string) error {
	switch {
	case !who.Serves(b.MerchantID):
		return errWrongMerchant
	case o.Status == domain.Redeemed && key != nil && o.RedeemKey != nil && *key == *o.RedeemKey:
		return nil
	case o.Status == domain.Redeemed:
		used := domain.NewError(domain.AlreadyRedeemed, "sales.alreadyRedeemed")
		used.OrderID = o.ID
		return used.At("code")
	case o.Status != domain.Confirmed:
		return wrongState("sales.voidCode").At("code")
	case o.ValidFrom != nil && b.now.Before(*o.ValidFrom):
		return domain.NewError(domain.NotYetValid, "sales.notYetValid", "Time", o.ValidFrom.UTC().Format(time.RFC3339)).At("code")
	case o.ValidUntil != nil && !b.now.Before(*o.ValidUntil):
		return domain.NewError(domain.NoLongerValid, "sales.noLongerValid", "Time", o.ValidUntil.UTC().Format(time.RFC3339)).At("code")
	}
	o.RedeemedBy, o.RedeemKey = &who.Name, key
	b.move(o, domain.Redeemed)
	b.audit(who, audit.Entry{Subject: "order", Verb: "redeemed", ID: o.ID, Name: o.Title,
		Changes: audit.Changes{}.With("status", domain.Confirmed, o.Status)})
	return nil
}
