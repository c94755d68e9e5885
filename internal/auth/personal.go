package auth

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"strconv"
	"time"

	"doorbuster/ent/voucher"
	"doorbuster/internal/domain"
	"doorbuster/internal/invitations"
	"doorbuster/internal/store/database"
)

// linkHeader is {"alg":"HS256","kid":"invite"}.
const linkHeader = "eyJhbGciOiJIUzI1NiIsImtpZCI6Imludml0ZSJ9."

var (
	errUninvited = unauthenticated("auth.linkNotInvited")
	errLinkEnded = unauthenticated("auth.linkExpired")
)

// linkClaims have no exp, because staff may move the vouchers' dates after the links are sent.
type linkClaims struct {
	Subject  string `json:"sub"`
	Campaign string `json:"doorbuster_campaign"`
}

// newLinkSigner derives a key for personal links alone, so that nothing which knows the shared secret takes one for
// a token that never expires.
func newLinkSigner(secret []byte) *signer {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("doorbuster personal links"))
	return newSigner(mac.Sum(nil))
}

// PersonalToken signs an invited buyer in to one campaign, for as long as they are on its list.
func (s *Service) PersonalToken(campaignID int64, buyerID string) (string, error) {
	buyerID, problem := domain.BuyerID(buyerID)
	if problem != nil {
		return "", problem
	}
	body, err := json.Marshal(linkClaims{buyerID, strconv.FormatInt(campaignID, 10)})
	if err != nil {
		return "", err
	}
	return s.links.sign(linkHeader, body), nil
}

func (s *Service) identifyInvitee(token string) (Identity, error) {
	var c linkClaims
	if body, ok := s.links.open(token); !ok || json.Unmarshal([]byte(body), &c) != nil {
		return Identity{}, errSignature
	}
	who, err := buyerOf(c.Subject, c.Campaign)
	if err == nil {
		err = s.checkInvitee(invitations.Invitee{CampaignID: who.CampaignID, BuyerID: who.BuyerID})
	}
	if err != nil {
		return Identity{}, err
	}
	return Identity{Caller: who}, nil
}

func (s *Service) checkInvitee(who invitations.Invitee) error {
	// Not cached: each buyer of a crowd comes once, and a removal then counts at once.
	listed, err := s.invites.Do(who)
	if err != nil {
		return database.Explain(err)
	} else if !listed {
		return errUninvited
	}
	valid, err := s.windows.get(who.CampaignID)
	if err == nil && valid != nil && !valid.endless && !s.Clock().Before(valid.until) {
		return errLinkEnded
	}
	return err
}

func (s *Service) readInvites(ctx context.Context, invitees []invitations.Invitee) (map[invitations.Invitee]bool, error) {
	return invitations.Listed(ctx, s.DB, s.DB.Sale, invitees)
}

// window is how long any of a campaign's vouchers is valid.
type window struct {
	until   time.Time
	endless bool
}

func (s *Service) readWindows(ctx context.Context, campaignIDs []int64) (map[int64]*window, error) {
	vouchers, err := s.DB.Voucher.Query().Where(database.In(voucher.FieldCampaignID, campaignIDs)).
		Select(voucher.FieldCampaignID, voucher.FieldValidUntil).All(ctx)
	windows := make(map[int64]*window, len(campaignIDs))
	for _, v := range vouchers {
		if windows[v.CampaignID] == nil {
			windows[v.CampaignID] = &window{}
		}
		if w := windows[v.CampaignID]; v.ValidUntil == nil {
			w.endless = true
		} else if v.ValidUntil.After(w.until) {
			w.until = *v.ValidUntil
		}
	}
	return windows, err
}
