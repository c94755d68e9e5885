package outbox

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/predicate"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

const (
	keepDelivered = 7 * 24 * time.Hour
	keepFailed    = 30 * 24 * time.Hour

	chunkRows = 1000
	// chunkPause leaves SQLite's one writer to the sale.
	chunkPause = 50 * time.Millisecond
)

// InQueue matches a queue's messages that have one of the statuses.
func InQueue(queueID int64, statuses ...domain.DeliveryStatus) predicate.Delivery {
	return delivery.And(delivery.WebhookID(queueID), delivery.StatusIn(statuses...))
}

// Prune deletes a queue's old messages, unless they are still pending. The queue's owner calls it now and then.
func (o *Outbox) Prune(ctx context.Context, queueID int64) error {
	olderThan := func(age time.Duration) func(*ent.Delivery) bool {
		cutoff := o.Clock.Now().Add(-age)
		return func(row *ent.Delivery) bool { return row.CreatedAt.Before(cutoff) }
	}
	if err := o.deleteOldest(ctx, InQueue(queueID, domain.DeliveryDelivered), olderThan(keepDelivered)); err != nil {
		return err
	}
	return o.deleteOldest(ctx, InQueue(queueID, domain.DeliveryFailed), olderThan(keepFailed))
}

// Discard deletes all of a queue's messages.
func (o *Outbox) Discard(ctx context.Context, queueID int64) error {
	// One status at a time, because that is the order of the index.
	for _, status := range []domain.DeliveryStatus{domain.DeliveryPending, domain.DeliveryDelivered, domain.DeliveryFailed} {
		if err := o.deleteOldest(ctx, InQueue(queueID, status), func(*ent.Delivery) bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

// deleteOldest works up from the lowest ID. IDs rise with time, so it can stop at the first chunk with a row to keep.
func (o *Outbox) deleteOldest(ctx context.Context, where predicate.Delivery, expired func(*ent.Delivery) bool) error {
	for {
		rows, err := o.DB.Delivery.Query().Where(where).Order(delivery.ByID()).Limit(chunkRows).
			Select(delivery.FieldCreatedAt).All(ctx)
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
		err = o.write(ctx, func(tx *ent.Tx) error {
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
