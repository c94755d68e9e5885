package mail

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"doorbuster/ent"
	"doorbuster/ent/delivery"
	"doorbuster/ent/predicate"
	"doorbuster/internal/audit"
	"doorbuster/internal/domain"
	"doorbuster/internal/outbox"
	"doorbuster/internal/store/database"
)

var (
	queues   = []int64{urgentQueue, noticeQueue}
	statuses = []domain.DeliveryStatus{domain.DeliveryPending, domain.DeliveryDelivered, domain.DeliveryFailed}
)

// Entry is what staff see of a queued mail, which is never its code or link.
type Entry struct {
	*ent.Delivery
	Kind    Kind
	To      string
	OrderID *int64
}

func entryOf(row *ent.Delivery) (*Entry, error) {
	f, err := factsOf(row)
	entry := &Entry{Delivery: row, Kind: Kind(row.Event), To: f.To}
	if f.OrderID != 0 {
		entry.OrderID = &f.OrderID
	}
	return entry, err
}

// Outdated reports whether the mail was dropped because what it said had stopped being true.
func (e *Entry) Outdated() bool { return e.Response != nil && *e.Response == outdated.Text }

// Resendable is false for a sign-in code, which only its visitor may ask for again.
func (e *Entry) Resendable() bool { return e.Kind != SignInCode && !e.Outdated() }

// Filter narrows the list of mails.
type Filter struct {
	// Failing keeps those whose last attempt failed, whether or not they will be tried again.
	Failing bool
	To      *string
}

// AddressedTo matches the outbox's mails to one address.
func AddressedTo(address string) predicate.Delivery {
	start, _ := json.Marshal(facts{To: address})
	return delivery.And(delivery.WebhookIDIn(queues...), delivery.BodyHasPrefix(strings.TrimSuffix(string(start), "}")))
}

func (f Filter) conditions() (where []predicate.Delivery, problem error) {
	if f.Failing {
		where = append(where, delivery.StatusNEQ(domain.DeliveryDelivered), delivery.AttemptsGT(0), delivery.ResponseNEQ(outdated.Text))
	}
	if f.To != nil {
		if problem := domain.CheckText("to", *f.To, 0, maxAddressBytes); problem != nil {
			return nil, problem
		}
		where = append(where, AddressedTo(strings.ToLower(strings.TrimSpace(*f.To))))
	}
	return where, nil
}

// List gives queued and sent mails, newest first.
func (s *Service) List(ctx context.Context, filter Filter, page domain.PageRequest) (domain.Page[*Entry], error) {
	where, err := filter.conditions()
	if err != nil {
		return domain.Page[*Entry]{}, err
	}
	if page.After != 0 {
		where = append(where, delivery.IDLT(page.After))
	}
	var entries []*Entry
	err = s.DB.Snapshot(ctx, func(view *ent.Client) error {
		// The index has the rows of each queue and status in order, and merging those beats sorting them all.
		for _, queue := range queues {
			for _, status := range statuses {
				if filter.Failing && status == domain.DeliveryDelivered {
					continue
				}
				rows, err := view.Delivery.Query().Where(outbox.InQueue(queue, status)).Where(where...).
					Order(ent.Desc(delivery.FieldID)).Limit(page.First + 1).All(ctx)
				if err != nil {
					return err
				}
				for _, row := range rows {
					entry, err := entryOf(row)
					if err != nil {
						return err
					}
					entries = append(entries, entry)
				}
			}
		}
		return nil
	})
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(b.ID, a.ID) })
	return domain.PageOf(entries, page), err
}

// Count is the length of that list, or nil past domain.MaxCountRows.
func (s *Service) Count(ctx context.Context, filter Filter) (*int, error) {
	where, err := filter.conditions()
	if err != nil {
		return nil, err
	}
	return database.Count(ctx, s.DB.Delivery.Query().Where(delivery.WebhookIDIn(queues...)).Where(where...))
}

// SendTest queues a test mail.
func (s *Service) SendTest(ctx context.Context, who domain.Caller, to, language string) (*Entry, error) {
	to, problem := Address("to", to)
	if problem != nil {
		return nil, problem
	}
	return s.queueForStaff(ctx, who, "tested", func(tx *ent.Tx) (*ent.Delivery, error) {
		return outbox.AddOne(ctx, tx, *facts{To: to, Language: language}.message(urgentQueue, Test, s.Clock.Now()))
	})
}

// Resend makes a mail due now, whatever became of it. Past its retry period it gets one attempt.
func (s *Service) Resend(ctx context.Context, who domain.Caller, id int64) (*Entry, error) {
	return s.queueForStaff(ctx, who, "queued_again", func(tx *ent.Tx) (*ent.Delivery, error) {
		old, err := tx.Delivery.Query().Where(delivery.ID(id), delivery.WebhookIDIn(queues...)).Modify(s.DB.Lock).First(ctx)
		if ent.IsNotFound(err) {
			return nil, domain.Missing("id", "mail.noMail")
		} else if err != nil {
			return nil, err
		}
		if Kind(old.Event) == SignInCode {
			return nil, domain.NewError(domain.InvalidState, "mail.codeNotResent").At("id")
		}
		update := tx.Delivery.UpdateOne(old).SetStatus(domain.DeliveryPending).SetNextAttemptAt(s.Clock.Now())
		if old.Status == domain.DeliveryDelivered {
			update.SetMessageID(rand.Text()) // Mail programs hide a second mail with the same ID.
		}
		return update.Save(ctx)
	})
}

// queueForStaff runs and audits a request for one mail. The log does not name the reader, who may ask to be erased.
func (s *Service) queueForStaff(ctx context.Context, who domain.Caller, verb string, queue func(*ent.Tx) (*ent.Delivery, error)) (*Entry, error) {
	if !s.Enabled() {
		return nil, ErrOff
	}
	var row *ent.Delivery
	err := s.DB.Tx(ctx, func(tx *ent.Tx) (err error) {
		if row, err = queue(tx); err != nil {
			return err
		}
		return audit.Record(ctx, tx, who, s.Clock.Now(), audit.Entry{Subject: "mail", Verb: verb, ID: row.ID, Name: row.Event})
	})
	if err != nil {
		return nil, err
	}
	return entryOf(row)
}
