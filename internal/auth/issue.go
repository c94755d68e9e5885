package auth

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/campaign"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
)

// IssueBuyerToken signs a buyer in.
func (s *Service) IssueBuyerToken(buyerID string, ttlSeconds int) (token string, expires time.Time, err error) {
	var problems domain.Problems
	buyerID, problem := domain.BuyerID(buyerID)
	problems.Add(problem)
	problems.Add(domain.CheckRange("ttlSeconds", ttlSeconds, 1, MaxTokenSeconds))
	if err := problems.Err(); err != nil {
		return "", expires, err
	}
	return s.issue(buyerID, "", time.Duration(ttlSeconds)*time.Second)
}

// IssueTestBuyerToken makes up a buyer for one campaign. It is audited, since their orders are real.
func (s *Service) IssueTestBuyerToken(ctx context.Context, who domain.Caller, campaignID int64) (token string, expires time.Time, err error) {
	err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
		found, err := tx.Campaign.Query().Where(campaign.ID(campaignID)).Only(ctx)
		if ent.IsNotFound(err) {
			return domain.NoCampaign("campaignId")
		} else if err != nil {
			return err
		}
		return audit.Record(ctx, tx, who, s.Clock.Now(),
			audit.Entry{Subject: "campaign", Verb: "test_buyer_created", ID: found.ID, Name: found.Name})
	})
	if err != nil {
		return "", expires, err
	}
	const randomChars = 12
	return s.issue("test-"+strings.ToLower(rand.Text()[:randomChars]), strconv.FormatInt(campaignID, 10), testTokenTTL)
}

func (s *Service) issue(buyerID, campaign string, ttl time.Duration) (string, time.Time, error) {
	// A JWT counts whole seconds; rounding up gives the buyer no less than was asked for.
	expires := s.Clock.Now().Add(ttl + time.Second - 1).Truncate(time.Second)
	body, err := json.Marshal(struct {
		Subject  string `json:"sub"`
		Expires  int64  `json:"exp"`
		Issuer   string `json:"iss,omitempty"`
		Audience string `json:"aud,omitempty"`
		Campaign string `json:"doorbuster_campaign,omitempty"`
	}{buyerID, expires.Unix(), s.tokens.issuer, s.tokens.audience, campaign})
	if err != nil {
		return "", time.Time{}, err
	}
	return s.tokens.signer.sign(tokenHeader, body), expires, nil
}
