package mail

import (
	"context"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/shop"
	"doorbuster/internal/terms"
)

// Preview writes a mail of some kind with the shop's settings and a made-up order. It needs no mail server.
func (s *Service) Preview(ctx context.Context, kind Kind, language string) (*Written, error) {
	settings, err := shop.Read(ctx, s.DB.Client)
	if err != nil {
		return nil, err
	}
	now := s.Clock.Now()
	t := &topic{kind: kind, shop: settings, facts: facts{To: "buyer@example.com", Language: messages.Language(language)}}
	switch kind {
	case SignInCode:
		t.secret, t.Expires = "123456", now.Add(10*time.Minute)
	case Invitation, PasswordReset, Test:
		t.secret, t.Expires = "EXAMPLE", now.Add(time.Hour)
	default:
		t.addSampleOrder(now)
	}
	return s.write(t)
}

func (t *topic) addSampleOrder(now time.Time) {
	use := terms.Terms{
		Hours:        []*domain.Hours{{Days: []domain.Weekday{"SATURDAY", "SUNDAY"}, From: "11:00", Until: "15:00"}},
		MinimumSpend: &domain.Money{Amount: "50.00", Currency: "USD"}, BuyerMayReturn: true,
	}
	t.campaign = &ent.Campaign{Name: messages.New("mail.sampleSale").For(t.Language), TimeZone: "UTC"}
	t.order = &ent.Order{
		ID: 1234567890, Status: domain.Confirmed, Title: messages.New("mail.sampleTitle").For(t.Language),
		PriceMinor: 1990, Currency: "USD", FaceMinor: new(int64(4800)), FaceCurrency: new("USD"),
		CodeKey: new("EXAMPLE"), CodeText: new("EXAMPLE-CODE"), Terms: use.Stored("UTC"), RefundDue: true,
		HeldUntil: new(now.Add(15 * time.Minute)), ValidUntil: new(now.Add(remindAhead)),
	}
}
