package webhooks

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/webhook"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// maxReceivers is small because each adds a row for each event to a sale's transaction.
const maxReceivers = 20

// Receivers lists all receivers, oldest first.
func (s *Service) Receivers(ctx context.Context) ([]*ent.Webhook, error) {
	receivers, err := s.DB.Webhook.Query().Order(webhook.ByID()).All(ctx)
	return receivers, database.Explain(err)
}

// Create adds a receiver. It gets the events that happen from now on. With an idempotency key, repeating the
// call gives the same receiver.
func (s *Service) Create(
	ctx context.Context, who domain.Caller, address string, events []string, idempotencyKey *string,
) (*ent.Webhook, error) {
	if idempotencyKey != nil {
		if problem := domain.CheckText("idempotencyKey", *idempotencyKey, 1, domain.MaxNameChars); problem != nil {
			return nil, problem
		}
	}
	address, events, err := checkReceiver(address, events)
	if err != nil {
		return nil, err
	}
	var created *ent.Webhook
	err = s.DB.Tx(ctx, func(tx *ent.Tx) error {
		// Or a repeat that overlaps the first call would not see its receiver.
		if err := s.DB.LockName(ctx, tx, webhook.Table); err != nil {
			return err
		}
		existing, err := tx.Webhook.Query().All(ctx)
		if err != nil {
			return err
		}
		for _, earlier := range existing {
			sameKey := idempotencyKey != nil && earlier.IdempotencyKey != nil && *earlier.IdempotencyKey == *idempotencyKey
			if sameKey && earlier.URL == address && slices.Equal(earlier.Events, events) {
				created = earlier
				return nil
			}
		}
		if len(existing) >= maxReceivers {
			return domain.NewError(domain.InvalidState, "webhooks.tooManyReceivers", "Max", maxReceivers)
		}
		created, err = tx.Webhook.Create().SetURL(address).SetEvents(events).SetSecret(newSecret()).
			SetNillableIdempotencyKey(idempotencyKey).SetCreatedAt(s.Clock.Now()).Save(ctx)
		if err != nil {
			return err
		}
		return s.audit(ctx, tx, who, "created", created, audit.Changes{}.
			With("url", nil, originOf(address)).With("events", nil, strings.Join(events, ", ")))
	})
	if err != nil {
		return nil, err
	}
	s.signalReceiversChanged()
	return created, nil
}

// Update changes a receiver's address, for pending deliveries too, and the types of event that it gets from now on.
func (s *Service) Update(ctx context.Context, who domain.Caller, id int64, address string, events []string) (*ent.Webhook, error) {
	address, events, err := checkReceiver(address, events)
	if err != nil {
		return nil, err
	}
	return withReceiver(ctx, s, id, func(tx *ent.Tx, old *ent.Webhook) (*ent.Webhook, error) {
		address, problem := restorePassword(address, old.URL)
		if problem != nil {
			return nil, problem
		}
		changes := audit.Changes{}.With("events", strings.Join(old.Events, ", "), strings.Join(events, ", "))
		if address != old.URL { // The two may read the same, as only their origins are shown.
			changes = append(changes, domain.Change{Field: "url", Old: new(originOf(old.URL)), New: new(originOf(address))})
		}
		if len(changes) == 0 {
			return old, nil
		}
		updated, err := tx.Webhook.UpdateOne(old).SetURL(address).SetEvents(events).Save(ctx)
		if err != nil {
			return nil, err
		}
		return updated, s.audit(ctx, tx, who, "updated", updated, changes)
	})
}

// Delete removes a receiver. Its deliveries, which may be millions, are left to pruning.
func (s *Service) Delete(ctx context.Context, who domain.Caller, id int64) error {
	defer s.signalReceiversChanged()
	_, err := withReceiver(ctx, s, id, func(tx *ent.Tx, old *ent.Webhook) (*ent.Webhook, error) {
		if err := tx.Webhook.DeleteOne(old).Exec(ctx); err != nil {
			return nil, err
		}
		return old, s.audit(ctx, tx, who, "deleted", old, audit.Changes{}.
			With("url", originOf(old.URL), nil).With("events", strings.Join(old.Events, ", "), nil))
	})
	return err
}

// withReceiver runs work in a transaction that has locked the receiver.
func withReceiver[T any](ctx context.Context, s *Service, id int64, work func(*ent.Tx, *ent.Webhook) (*T, error)) (*T, error) {
	var result *T
	err := s.DB.Tx(ctx, func(tx *ent.Tx) error {
		receiver, err := tx.Webhook.Query().Where(webhook.ID(id)).Modify(s.DB.Lock).First(ctx)
		if ent.IsNotFound(err) {
			return noReceiver("id")
		} else if err != nil {
			return err
		}
		result, err = work(tx, receiver)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func noReceiver(field string) error { return domain.Missing(field, "webhooks.noReceiver") }

func (s *Service) audit(ctx context.Context, tx *ent.Tx, who domain.Caller, verb string, of *ent.Webhook, changes audit.Changes) error {
	return audit.Record(ctx, tx, who, s.Clock.Now(),
		audit.Entry{Subject: "webhook", Verb: verb, ID: of.ID, Name: originOf(of.URL), Changes: changes})
}

// checkReceiver gives the address trimmed, and the events without repeats.
func checkReceiver(address string, events []string) (string, []string, error) {
	var problems domain.Problems
	address = strings.TrimSpace(address)
	problems.Add(checkURL(address))
	if len(events) == 0 {
		problems.Add(domain.Invalid("events", "webhooks.noEventTypes"))
	}
	var distinct []string
	for i, event := range events {
		if !slices.Contains(EventTypes(), event) {
			problems.Add(domain.Invalid(strconv.Itoa(i), "common.notOneOf", "Choices", strings.Join(EventTypes(), ", ")), "events")
			break
		}
		if !slices.Contains(distinct, event) {
			distinct = append(distinct, event)
		}
	}
	return address, distinct, problems.Err()
}
