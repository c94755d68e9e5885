package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"doorbuster/ent"
	"doorbuster/ent/campaignsave"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// saveResult is the campaign that a request made or changed, and the first voucher that it made, if any.
type saveResult struct {
	campaign *ent.Campaign
	voucher  *ent.Voucher
}

// saveOnce is transact for a request with an optional idempotency key. If the caller has used the key for the same
// request before, nothing changes, and the result is that request's rows as they are now. A refusal uses up no key.
func (s *Service) saveOnce(
	ctx context.Context, who domain.Caller, key *string, request any, work func(*edit) error,
) (saveResult, error) {
	var record *ent.CampaignSave
	if key != nil {
		if problem := domain.CheckText("idempotencyKey", *key, 1, domain.MaxKeyChars); problem != nil {
			return saveResult{}, problem
		}
		encoded, err := json.Marshal(request)
		if err != nil {
			return saveResult{}, err
		}
		record = &ent.CampaignSave{
			IdempotencyKey: fmt.Sprintf("%s:%d:%s", who.Kind, who.ID, *key),
			RequestHash:    fmt.Sprintf("%x", sha256.Sum256(encoded)),
		}
		if first, err := s.earlierSave(ctx, record); !errors.Is(err, errKeyUnused) {
			return first, err
		}
	}

	var result saveResult
	_, err := s.transact(ctx, who, func(e *edit) error {
		if err := work(e); err != nil {
			return err
		}
		result = saveResult{campaign: e.campaign}
		if len(e.created) > 0 {
			result.voucher = e.created[0]
		}
		return rememberSave(ctx, e.tx, record, result)
	})
	if err == nil {
		return result, nil
	}
	if record != nil && domain.CodeOf(err) != domain.Unavailable {
		// A repeat that overlaps the first request fails on the key, the version or the external ID that the first took.
		if first, err := s.earlierSave(ctx, record); !errors.Is(err, errKeyUnused) {
			return first, err
		}
	}
	return saveResult{}, err
}

var errKeyUnused = errors.New("the idempotency key has not been used")

func rememberSave(ctx context.Context, tx *ent.Tx, record *ent.CampaignSave, result saveResult) error {
	if record == nil {
		return nil
	}
	row := tx.CampaignSave.Create().
		SetIdempotencyKey(record.IdempotencyKey).SetRequestHash(record.RequestHash).SetCampaignID(result.campaign.ID)
	if result.voucher != nil {
		row.SetVoucherID(result.voucher.ID)
	}
	return row.Exec(ctx)
}

func (s *Service) earlierSave(ctx context.Context, record *ent.CampaignSave) (saveResult, error) {
	first, err := s.DB.CampaignSave.Query().Where(campaignsave.IdempotencyKey(record.IdempotencyKey)).WithCampaign().Only(ctx)
	switch {
	case ent.IsNotFound(err) || err == nil && first.Edges.Campaign == nil:
		return saveResult{}, errKeyUnused
	case err != nil:
		return saveResult{}, database.Explain(err)
	case first.RequestHash != record.RequestHash:
		return saveResult{}, domain.NewError(domain.AlreadyExists, "catalog.keyUsedForOtherSave").At("idempotencyKey")
	}
	result := saveResult{campaign: first.Edges.Campaign}
	if first.VoucherID != nil {
		if result.voucher, err = s.DB.Voucher.Get(ctx, *first.VoucherID); err != nil && !ent.IsNotFound(err) {
			return saveResult{}, database.Explain(err)
		}
	}
	return result, nil
}
