package auth

import (
	"context"

	"doorbuster/ent"
	"doorbuster/ent/account"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

var (
	errNoPassword    = domain.NewError(domain.Forbidden, "auth.keyHasNoPassword")
	errWrongPassword = domain.Invalid("currentPassword", "auth.wrongCurrentPassword")
)

func (s *Service) newHash(ctx context.Context, field, password string, holder *ent.Account) (string, error) {
	if problem := checkPassword(field, password, holder.Email); problem != nil {
		return "", problem
	}
	return s.hashers.hash(ctx, password)
}

// setPassword also ends the account's sign-ins and links.
func (s *Service) setPassword(ctx context.Context, tx *ent.Tx, who domain.Caller, verb string, id int64, hash string) (*ent.Account, error) {
	if err := deleteLinks(ctx, tx, id); err != nil {
		return nil, err
	}
	holder, err := tx.Account.UpdateOneID(id).SetPasswordHash(hash).AddEpoch(1).Save(ctx)
	if err != nil {
		return nil, err
	}
	return holder, s.record(ctx, tx, who, verb, holder, nil)
}

// ChangePassword ends all of the caller's sign-ins and gives a new one. Address is the client's IP address.
func (s *Service) ChangePassword(ctx context.Context, who domain.Caller, current, password, address string) (*Session, error) {
	if who.Kind != domain.StaffCaller {
		return nil, errNoPassword
	}
	if problem := domain.CheckText("currentPassword", current, 1, MaxPasswordChars); problem != nil {
		return nil, problem
	}
	before, err := s.DB.Account.Get(ctx, who.ID)
	if err != nil {
		return nil, database.Explain(err)
	}
	if right, err := s.tryPassword(ctx, before, before.Email, current, address); err != nil {
		return nil, err
	} else if !right {
		return nil, errWrongPassword
	}
	hash, err := s.newHash(ctx, "newPassword", password, before)
	if err != nil {
		return nil, err
	}
	return changeAccount(ctx, s, who.ID, func(tx *ent.Tx, holder *ent.Account) (*Session, error) {
		if holder.Epoch != before.Epoch || holder.Disabled {
			return nil, errSignedOut
		}
		holder, err := s.setPassword(ctx, tx, who, "password_changed", holder.ID, hash)
		if err != nil {
			return nil, err
		}
		return s.openSession(ctx, tx, holder)
	})
}

// ResetPassword sets a password without the old one. A disabled account stays disabled.
func (s *Service) ResetPassword(ctx context.Context, who domain.Caller, email, password string) (*ent.Account, error) {
	email = normalEmail(email)
	holder, err := s.DB.Account.Query().Where(account.Email(email)).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, domain.Missing("email", "auth.noAccount")
	} else if err != nil {
		return nil, database.Explain(err)
	}
	hash, err := s.newHash(ctx, "password", password, holder)
	if err != nil {
		return nil, err
	}
	return changeAccounts(ctx, s, func(tx *ent.Tx) (*ent.Account, error) {
		return s.setPassword(ctx, tx, who, "password_reset", holder.ID, hash)
	})
}
