package webhooks

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/webhook"
)

const pruneInterval = time.Minute

// prune deletes old deliveries, and all those of deleted receivers. What does not fit in one pass is left to the next.
func (s *Service) prune(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pruneInterval)
	defer cancel()
	for id := int64(0); ; {
		next, err := s.DB.Delivery.Query().Where(delivery.WebhookIDGT(id)).Order(delivery.ByWebhookID()).
			Select(delivery.FieldWebhookID).First(ctx)
		if err != nil {
			return ent.MaskNotFound(err)
		}
		id = next.WebhookID
		if err := s.pruneReceiver(ctx, id); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s *Service) pruneReceiver(ctx context.Context, id int64) error {
	exists, err := s.DB.Webhook.Query().Where(webhook.ID(id)).Exist(ctx)
	if err != nil {
		return err
	}
	if !exists {
		return s.Outbox.Discard(ctx, id)
	}
	return s.Outbox.Prune(ctx, id)
}
