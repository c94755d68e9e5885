package auth

import (
	"context"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/merchant"
	"doorbuster/internal/domain"
)

// ParseRole reads a role's name in any case.
func ParseRole(name string) (domain.Role, error) {
	role := domain.Role(strings.ToUpper(strings.TrimSpace(name)))
	var problems domain.Problems
	problems.Add(checkRole(role, nil))
	return role, problems.Err()
}

func checkRole(role domain.Role, merchantID *int64) *domain.Error {
	if !slices.Contains(role.Values(), string(role)) {
		return domain.Invalid("role", "auth.unknownRole", "Choices", strings.ToLower(strings.Join(role.Values(), ", ")))
	}
	if merchantID == nil && role == domain.Merchant {
		return domain.Invalid("merchantId", "merchants.roleNeedsMerchant")
	}
	if merchantID != nil && role != domain.Cashier && role != domain.Merchant {
		return domain.Invalid("merchantId", "auth.onlyCashierHasMerchant")
	}
	return nil
}

// merchantName names a merchant for the audit log. Its lock keeps the merchant from being deleted meanwhile.
func (s *Service) merchantName(ctx context.Context, tx *ent.Tx, id *int64) (*string, error) {
	if id == nil {
		return nil, nil
	}
	query := tx.Merchant.Query().Where(merchant.ID(*id))
	query.Modify(s.DB.Lock)
	found, err := query.Only(ctx)
	if ent.IsNotFound(err) {
		return nil, domain.NoMerchant("merchantId")
	} else if err != nil {
		return nil, err
	}
	return &found.Name, nil
}

func staffCaller(kind domain.CallerKind, id int64, name string, role domain.Role, merchantID *int64) domain.Caller {
	who := domain.Caller{Kind: kind, ID: id, Name: name, Role: role}
	if merchantID != nil {
		who.MerchantID = *merchantID
	}
	return who
}
