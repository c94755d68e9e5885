// Package merchants keeps the places where vouchers are redeemed, and the groups that they form.
package merchants

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/apikey"
	"doorbuster/ent/merchant"
	"doorbuster/ent/settlementline"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	// MaxGroupSize keeps a group small enough for a buyer's phone to load and search whole.
	MaxGroupSize    = 2000
	maxAddressChars = 255
	maxPhoneChars   = 50
)

// Service changes and lists merchants and groups.
type Service struct {
	db    *database.DB
	clock domain.Clock
}

// New makes a Service.
func New(db *database.DB, clock domain.Clock) *Service { return &Service{db, clock} }

// Details are what staff say about a merchant. A nil field keeps its value.
type Details struct{ Name, Address, Phone *string }

// appliedTo gives a changed copy of m.
func (d Details) appliedTo(m ent.Merchant) (*ent.Merchant, domain.Problems) {
	var problems domain.Problems
	set := func(field string, target, given *string, least, most int) {
		if given != nil {
			*target = strings.TrimSpace(*given)
		}
		problems.Add(domain.CheckText(field, *target, least, most))
	}
	set("name", &m.Name, d.Name, 1, domain.MaxNameChars)
	set("address", &m.Address, d.Address, 0, maxAddressChars)
	set("phone", &m.Phone, d.Phone, 0, maxPhoneChars)
	return &m, problems
}

// List gives all merchants by name.
func (s *Service) List(ctx context.Context) ([]*ent.Merchant, error) {
	all, err := s.db.Merchant.Query().All(ctx)
	SortByName(all)
	return all, database.Explain(err)
}

// SortByName stands in for ORDER BY, since the two databases collate differently.
func SortByName(list []*ent.Merchant) {
	sortBy(list, func(m *ent.Merchant) string { return m.Name })
}

func sortBy[T comparable](list []T, name func(T) string) {
	keys := make(map[T]string, len(list))
	for _, item := range list {
		keys[item] = domain.SearchKey(name(item))
	}
	slices.SortFunc(list, func(a, b T) int {
		return cmp.Or(strings.Compare(keys[a], keys[b]), strings.Compare(name(a), name(b)))
	})
}

// Matching gives the merchants that have every word of a search in their name, address or phone number.
func Matching(list []*ent.Merchant, search string) ([]*ent.Merchant, error) {
	if problem := domain.CheckText("search", search, 0, domain.MaxNameChars); problem != nil {
		return nil, problem
	}
	words := strings.Fields(domain.SearchKey(search))
	if len(words) == 0 {
		return list, nil
	}
	return slices.DeleteFunc(slices.Clone(list), func(m *ent.Merchant) bool {
		text := domain.SearchKey(m.Name + " " + m.Address + " " + m.Phone)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}), nil
}

// Create adds a merchant.
func (s *Service) Create(ctx context.Context, who domain.Caller, details Details) (*ent.Merchant, error) {
	m, problems := details.appliedTo(ent.Merchant{})
	if len(problems) > 0 {
		return nil, problems
	}
	var created *ent.Merchant
	err := s.db.Tx(ctx, func(tx *ent.Tx) (err error) {
		if created, err = newMerchant(tx, m).Save(ctx); err != nil {
			return explainName(err, "merchants.nameTaken")
		}
		return audit.Record(ctx, tx, who, s.clock.Now(), entryFor("created", &ent.Merchant{}, created))
	})
	if err != nil {
		return nil, err
	}
	return created, nil
}

func newMerchant(tx *ent.Tx, m *ent.Merchant) *ent.MerchantCreate {
	return tx.Merchant.Create().SetName(m.Name).SetAddress(m.Address).SetPhone(m.Phone)
}

// Update changes a merchant's details.
func (s *Service) Update(ctx context.Context, who domain.Caller, id int64, details Details) (*ent.Merchant, error) {
	var updated *ent.Merchant
	err := s.db.Tx(ctx, func(tx *ent.Tx) error {
		old, err := s.lock(ctx, tx, id)
		if err != nil {
			return err
		}
		var problems domain.Problems
		if updated, problems = details.appliedTo(*old); len(problems) > 0 {
			return problems
		}
		return s.save(ctx, tx, who, old, updated)
	})
	if err != nil {
		return nil, err
	}
	return updated, nil
}

func (s *Service) save(ctx context.Context, tx *ent.Tx, who domain.Caller, old, m *ent.Merchant) error {
	entry := entryFor("updated", old, m)
	if len(entry.Changes) == 0 {
		return nil
	}
	if old.Name != m.Name && len(entry.Changes) == 1 {
		entry.Verb = "renamed"
	}
	if err := tx.Merchant.UpdateOneID(m.ID).SetName(m.Name).SetAddress(m.Address).SetPhone(m.Phone).Exec(ctx); err != nil {
		return explainName(err, "merchants.nameTaken")
	}
	return audit.Record(ctx, tx, who, s.clock.Now(), entry)
}

// Delete deletes a merchant that has no redemptions, and that no voucher, group, account or key in force names.
func (s *Service) Delete(ctx context.Context, who domain.Caller, id int64) error {
	return s.db.Tx(ctx, func(tx *ent.Tx) error {
		old, err := s.lock(ctx, tx, id)
		if err != nil {
			return err
		}
		if served, err := tx.SettlementLine.Query().Where(settlementline.MerchantID(id)).Exist(ctx); err != nil {
			return err
		} else if served {
			return domain.NewError(domain.InvalidState, "merchants.hasRedemptions").At("id")
		}
		// Keys are never deleted, so a revoked one would keep its merchant for ever.
		revoked := tx.APIKey.Update().Where(apikey.MerchantID(id), apikey.RevokedAtNotNil())
		if err := revoked.ClearMerchantID().Exec(ctx); err != nil {
			return err
		}
		if err := tx.Merchant.DeleteOneID(id).Exec(ctx); database.IsReferenceBroken(err) {
			return domain.NewError(domain.InvalidState, "merchants.inUse").At("id")
		} else if err != nil {
			return err
		}
		return audit.Record(ctx, tx, who, s.clock.Now(), entryFor("deleted", old, &ent.Merchant{ID: id}))
	})
}

func (s *Service) lock(ctx context.Context, tx *ent.Tx, id int64) (*ent.Merchant, error) {
	query := tx.Merchant.Query().Where(merchant.ID(id))
	query.Modify(s.db.Lock)
	found, err := query.Only(ctx)
	if ent.IsNotFound(err) {
		return nil, domain.NoMerchant("id")
	}
	return found, err
}

func entryFor(verb string, before, after *ent.Merchant) audit.Entry {
	return audit.Entry{Subject: "merchant", Verb: verb, ID: after.ID, Name: cmp.Or(after.Name, before.Name),
		Changes: audit.Changes{}.With("name", orNil(before.Name), orNil(after.Name)).
			With("address", orNil(before.Address), orNil(after.Address)).
			With("phone", orNil(before.Phone), orNil(after.Phone))}
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func explainName(err error, messageID string) error {
	if database.IsDuplicate(err) {
		return domain.NewError(domain.AlreadyExists, messageID).At("name")
	}
	return err
}
