// Package demo fills a shop with something to try, through the same services that the API calls.
package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/auth"
	"doorbuster/internal/catalog"
	"doorbuster/internal/domain"
)

const (
	// ExternalID is unique, so the campaign is made once even if several servers start together.
	ExternalID = "doorbuster-demo"
	keyName    = "Demo (replaced at each start with --demo)"

	tokenSeconds = 24 * 60 * 60
)

// Demo is what it takes to try the sample campaign.
type Demo struct {
	CampaignID int64
	// VoucherID is 0 if staff have deleted all the vouchers.
	VoucherID int64
	// PageToken and ShellToken belong to two new buyers, so that each can buy whatever earlier ones did.
	PageToken, ShellToken string
	// OwnerKey is for the load test.
	OwnerKey string
}

// Prepare makes the sample campaign unless it is there, and new credentials.
func Prepare(ctx context.Context, shop *catalog.Service, access *auth.Service) (d Demo, err error) {
	campaign, err := sampleCampaign(ctx, shop)
	if err != nil {
		return d, fmt.Errorf("make the sample campaign: %w", err)
	}
	d.CampaignID = campaign.ID
	vouchers, err := shop.Vouchers(ctx, domain.System(), catalog.VoucherFilter{CampaignID: &campaign.ID}, domain.PageRequest{First: domain.MaxPageRows})
	if err != nil {
		return d, err
	}
	for _, voucher := range vouchers.Rows {
		if d.VoucherID == 0 || voucher.ID < d.VoucherID {
			d.VoucherID = voucher.ID
		}
	}
	for _, token := range []*string{&d.PageToken, &d.ShellToken} {
		if *token, _, err = access.IssueBuyerToken("demo-"+strings.ToLower(rand.Text()[:8]), tokenSeconds); err != nil {
			return d, err
		}
	}
	d.OwnerKey, err = replaceKey(ctx, access)
	return d, err
}

func sampleCampaign(ctx context.Context, shop *catalog.Service) (*ent.Campaign, error) {
	campaign, err := shop.CreateCampaign(ctx, domain.System(), sample(shop.Clock.Now()), nil)
	if err == nil {
		return shop.Publish(ctx, domain.System(), campaign.ID)
	} else if domain.CodeOf(err) != domain.AlreadyExists {
		return nil, err
	}
	found, err := shop.Campaigns(ctx, domain.System(), catalog.CampaignFilter{ExternalID: new(ExternalID)}, domain.PageRequest{First: 1})
	if err != nil {
		return nil, err
	} else if len(found.Rows) == 0 {
		return nil, fmt.Errorf("the campaign %s has just been deleted", ExternalID)
	}
	return found.Rows[0], nil
}

func sample(now time.Time) domain.CampaignInput {
	voucher := func(title, description, price, worth string, stock, limit int) *domain.VoucherInput {
		const quarterHour = 15 * 60
		return &domain.VoucherInput{
			Title: title, Description: description, Stock: stock, PerBuyerLimit: limit,
			Price: domain.Money{Amount: price, Currency: "USD"}, FaceValue: &domain.Money{Amount: worth, Currency: "USD"},
			HoldSeconds: quarterHour, CodeSource: domain.Generated,
		}
	}
	opens := now.Truncate(time.Minute)
	return domain.CampaignInput{
		ExternalID: new(ExternalID), Name: "Opening day", Description: "A sample campaign. Take a voucher, and watch the stock move.",
		StartsAt: opens, EndsAt: opens.AddDate(1, 0, 0), TimeZone: "UTC", Allocation: domain.FirstCome,
		Vouchers: []*domain.VoucherInput{
			voucher("Free coffee", "Any size, hot or iced.", "0", "4.50", 100, 1),
			voucher("Lunch for two", "Two mains and two drinks. Held for 15 minutes while you pay.", "19.90", "48.00", 20, 2),
		},
	}
}

// replaceKey revokes the keys of earlier starts, which cannot be shown again and may linger in a terminal.
func replaceKey(ctx context.Context, access *auth.Service) (string, error) {
	keys, err := access.Keys(ctx)
	if err != nil {
		return "", err
	}
	for _, key := range keys {
		if key.Name == keyName && key.RevokedAt == nil {
			if _, err := access.RevokeKey(ctx, domain.System(), key.ID); err != nil {
				return "", err
			}
		}
	}
	_, secret, err := access.CreateKey(ctx, domain.System(), keyName, domain.Owner, nil)
	return secret, err
}
