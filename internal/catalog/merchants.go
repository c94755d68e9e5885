package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/apikey"
	"doorbuster/ent/merchant"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// Merchants lists all merchants by name. They are sorted here, since the two databases collate differently.
func (s *Service) Merchants(ctx context.Context) ([]*ent.Merchant, error) {
	all, err := s.DB.Merchant.Query().All(ctx)
	slices.SortFunc(all, func(a, b *ent.Merchant) int {
		return cmp.Or(strings.Compare(domain.SearchKey(a.Name), domain.SearchKey(b.Name)), strings.Compare(a.Name, b.Name))
	})
	return all, database.Explain(err)
}

// CreateMerchant adds a merchant.
func (s *Service) CreateMerchant(ctx context.Context, who domain.Caller, name string) (*ent.Merchant, error) {
	name = strings.TrimSpace(name)
	if problem := checkName("name", name); problem != nil {
		return nil, problem
	}
	var created *ent.Merchant
	err := s.DB.Tx(ctx, func(tx *ent.Tx) (err error) {
		if created, err = tx.Merchant.Create().SetName(name).Save(ctx); err != nil {
			return explainName(err)
		}
		return s.auditMerchant(ctx, tx, who, "created", created, nil, name)
	})
	if err != nil {
		return nil, err
	}
	return created, nil
}

// RenameMerchant renames a merchant.
func (s *Service) RenameMerchant(ctx context.Context, who domain.Caller, id int64, name string) (*ent.Merchant, error) {
	name = strings.TrimSpace(name)
	if problem := checkName("name", name); problem != nil {
		return nil, problem
	}
	renamed := &ent.Merchant{ID: id, Name: name}
	err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		old, err := s.lockMerchant(ctx, tx, id)
		if err != nil || old.Name == name {
			return err
		}
		if err := tx.Merchant.UpdateOneID(id).SetName(name).Exec(ctx); err != nil {
			return explainName(err)
		}
		return s.auditMerchant(ctx, tx, who, "renamed", renamed, old.Name, name)
	})
	if err != nil {
		return nil, err
	}
	return renamed, nil
}

// DeleteMerchant deletes a merchant that no voucher, account or key in force names.
func (s *Service) DeleteMerchant(ctx context.Context, who domain.Caller, id int64) error {
	return s.DB.Tx(ctx, func(tx *ent.Tx) error {
		old, err := s.lockMerchant(ctx, tx, id)
		if err != nil {
			return err
		}
		// Keys are never deleted, so a revoked one would keep its merchant for ever.
		if err := tx.APIKey.Update().Where(apikey.MerchantID(id), apikey.RevokedAtNotNil()).ClearMerchantID().Exec(ctx); err != nil {
			return err
		}
		if err := tx.Merchant.DeleteOneID(id).Exec(ctx); database.IsReferenceBroken(err) {
			return domain.NewError(domain.InvalidState, "catalog.merchantInUse").At("id")
		} else if err != nil {
			return err
		}
		return s.auditMerchant(ctx, tx, who, "deleted", old, old.Name, nil)
	})
}

func (s *Service) lockMerchant(ctx context.Context, tx *ent.Tx, id int64) (*ent.Merchant, error) {
	query := tx.Merchant.Query().Where(merchant.ID(id))
	query.Modify(s.DB.Lock)
	found, err := query.Only(ctx)
	if ent.IsNotFound(err) {
		return nil, domain.NoMerchant("id")
	}
	return found, err
}

func (s *Service) auditMerchant(
	ctx context.Context, tx *ent.Tx, who domain.Caller, verb string, m *ent.Merchant, before, after any,
) error {
	return audit.Record(ctx, tx, who, s.Clock.Now(), audit.Entry{
		Subject: "merchant", Verb: verb, ID: m.ID, Name: m.Name, Changes: audit.Changes{}.With("name", before, after),
	})
}

func explainName(err error) error {
	if database.IsDuplicate(err) {
		return domain.NewError(domain.AlreadyExists, "catalog.merchantNameTaken").At("name")
	}
	return err
}
