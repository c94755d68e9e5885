package auth

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/account"
	"doorbuster/ent/link"
	"doorbuster/internal/domain"
)

const (
	resetTTL = time.Hour
	// maxLiveLinks keeps strangers from flooding a mailbox with links.
	maxLiveLinks        = 3
	maxResetsPerAddress = 10
)

// RequestReset mails a link that sets a new password. Its answer is the same whether or not the address has an
// account. Earlier links stay good, or a stranger could cancel an invitation.
func (s *Service) RequestReset(ctx context.Context, email, address string) error {
	if problem := domain.CheckText("email", email, 1, maxEmailChars); problem != nil {
		return problem
	}
	verdict, err := s.attempts.Allow(ctx, "reset-address:"+NetworkOf(address), maxResetsPerAddress, time.Hour)
	if err != nil {
		return domain.Outage(err)
	} else if !verdict.Allowed {
		return domain.NewError(domain.LimitReached, "signin.tooManyResets")
	}
	_, err = changeAccounts(ctx, s, func(tx *ent.Tx) (*Invitation, error) {
		holder, err := tx.Account.Query().Where(account.Email(normalEmail(email)), account.Disabled(false)).Only(ctx)
		if err != nil {
			return nil, ent.MaskNotFound(err)
		}
		live, err := tx.Link.Query().Where(link.AccountID(holder.ID), link.ExpiresAtGT(s.Clock.Now())).Count(ctx)
		if err != nil || live >= maxLiveLinks {
			return nil, err
		}
		return s.newLink(ctx, tx, holder, resetTTL)
	})
	return err
}
