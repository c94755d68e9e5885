package webhooks

import (
	"cmp"
	"context"
	"slices"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/webhook"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/outbox"
	"doorbuster/internal/store/database"
)

// statuses is the one asked for, or else all.
func statuses(only *domain.DeliveryStatus) []domain.DeliveryStatus {
	if only != nil {
		return []domain.DeliveryStatus{*only}
	}
	return []domain.DeliveryStatus{domain.DeliveryPending, domain.DeliveryDelivered, domain.DeliveryFailed}
}

// Deliveries lists a receiver's deliveries, newest first.
func (s *Service) Deliveries(ctx context.Context, receiverID int64, only *domain.DeliveryStatus, page domain.PageRequest) (domain.Page[*ent.Delivery], error) {
	if problem := domain.CheckEnum("status", statuses(only)...); problem != nil {
		return domain.Page[*ent.Delivery]{}, problem
	}
	var rows []*ent.Delivery
	// One view, or a row whose status changes between the reads would be listed twice or not at all.
	err := s.DB.Snapshot(ctx, func(view *ent.Client) error {
		if exists, err := view.Webhook.Query().Where(webhook.ID(receiverID)).Exist(ctx); err != nil || !exists {
			return cmp.Or(err, noReceiver("webhookId"))
		}
		// The index has the rows of each status in order, and merging those beats sorting them all.
		for _, status := range statuses(only) {
			query := view.Delivery.Query().Where(outbox.InQueue(receiverID, status))
			if page.After != 0 {
				query.Where(delivery.IDLT(page.After))
			}
			found, err := query.Order(ent.Desc(delivery.FieldID)).Limit(page.First + 1).All(ctx)
			if err != nil {
				return err
			}
			rows = append(rows, found...)
		}
		return nil
	})
	slices.SortFunc(rows, func(a, b *ent.Delivery) int { return cmp.Compare(b.ID, a.ID) })
	return domain.PageOf(rows, page), err
}

// CountDeliveries is the length of that list, or nil past domain.MaxCountRows.
func (s *Service) CountDeliveries(ctx context.Context, receiverID int64, only *domain.DeliveryStatus) (*int, error) {
	return database.Count(ctx, s.DB.Delivery.Query().Where(outbox.InQueue(receiverID, statuses(only)...)))
}

// Backlog counts the deliveries that are pending.
func (s *Service) Backlog(ctx context.Context) (int, error) {
	ids, err := s.receiverIDs(ctx)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	return s.DB.Delivery.Query().Where(delivery.WebhookIDIn(ids...), delivery.StatusEQ(domain.DeliveryPending)).Count(ctx)
}

// SendTest queues a test event for one receiver.
func (s *Service) SendTest(ctx context.Context, who domain.Caller, receiverID int64) (*ent.Delivery, error) {
	return withReceiver(ctx, s, receiverID, func(tx *ent.Tx, to *ent.Webhook) (*ent.Delivery, error) {
		now := s.Clock.Now()
		body, err := encodeBody(testEvent, now, reference{to.ID})
		if err != nil {
			return nil, err
		}
		queued, err := outbox.AddOne(ctx, tx, outbox.Message{Queue: to.ID, ID: newMessageID(), Kind: testEvent, Body: body, At: now})
		if err != nil {
			return nil, err
		}
		return queued, s.audit(ctx, tx, who, "tested", to, nil)
	})
}

// Resend makes a delivery due now, whatever became of it. Past its retry period it gets one attempt.
func (s *Service) Resend(ctx context.Context, who domain.Caller, id int64) (*ent.Delivery, error) {
	var queued *ent.Delivery
	err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		old, err := tx.Delivery.Query().Where(delivery.ID(id)).Modify(s.DB.Lock).First(ctx)
		if err != nil {
			return err
		}
		to, err := tx.Webhook.Get(ctx, old.WebhookID)
		if err != nil {
			return err
		}
		if queued, err = tx.Delivery.UpdateOne(old).SetStatus(domain.DeliveryPending).SetNextAttemptAt(s.Clock.Now()).Save(ctx); err != nil {
			return err
		}
		return s.audit(ctx, tx, who, "resent", to, audit.Changes{}.With("messageId", nil, old.MessageID))
	})
	if ent.IsNotFound(err) {
		return nil, domain.Missing("id", "webhooks.noDelivery")
	} else if err != nil {
		return nil, err
	}
	return queued, nil
}
