package webhooks

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/predicate"
	"doorbuster/ent/webhook"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	keepDelivered = 7 * 24 * time.Hour
	keepFailed    = 30 * 24 * time.Hour

	pruneInterval = time.Minute
	chunkRows     = 1000
	// chunkPause leaves SQLite's one writer to the sale.
	chunkPause = 50 * time.Millisecond
)

// prune deletes old deliveries, and all those of deleted receivers. What does not fit in one pass is left to the next.
func (s *Service) prune(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pruneInterval)
	defer cancel()
	for id := int64(0); ; {
		next, err := s.DB.Delivery.Query().Where(delivery.WebhookIDGT(id)).Order(delivery.ByWebhookID()).Select(delivery.FieldWebhookID).First(ctx)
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
	now := s.Clock.Now()
	for _, status := range statuses(nil) {
		var expired func(*ent.Delivery) bool
		switch {
		case !exists:
			expired = func(*ent.Delivery) bool { return true }
		case status == domain.DeliveryDelivered:
			expired = func(d *ent.Delivery) bool { return now.Sub(d.CreatedAt) > keepDelivered }
		case status == domain.DeliveryFailed:
			expired = func(d *ent.Delivery) bool { return now.Sub(d.CreatedAt) > keepFailed }
		default:
			continue
		}
		if err := s.deleteOldest(ctx, ofReceiver(id, status), expired); err != nil {
			return err
		}
	}
	return nil
}

// deleteOldest works up from the lowest ID. IDs rise with time, so it can stop at the first chunk with a row to keep.
func (s *Service) deleteOldest(ctx context.Context, where predicate.Delivery, expired func(*ent.Delivery) bool) error {
	for {
		rows, err := s.DB.Delivery.Query().Where(where).Order(delivery.ByID()).Limit(chunkRows).Select(delivery.FieldCreatedAt).All(ctx)
		if err != nil {
			return err
		}
		var ids []int64
		for _, row := range rows {
			if expired(row) {
				ids = append(ids, row.ID)
			}
		}
		if len(ids) == 0 {
			return nil
		}
		err = s.write(ctx, func(tx *ent.Tx) error {
			// The condition is repeated for a row that has been resent since it was read.
			_, err := tx.Delivery.Delete().Where(where, database.In(delivery.FieldID, ids)).Exec(ctx)
			return err
		})
		if err != nil || len(ids) < chunkRows {
			return err
		}
		time.Sleep(chunkPause)
	}
}
