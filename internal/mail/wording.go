package mail

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/terms"
)

// letter is what a mail says, before it is laid out as text and as HTML.
type letter struct {
	Language, Shop, Colour string
	Subject                string
	Paragraphs             []string
	Code                   string
	Details                []labelled
	Button                 *labelled
	Footer                 []string
	Links                  []labelled
}

type labelled struct{ Label, Value string }

var weekdayNames = map[domain.Weekday]string{
	"MONDAY": "mail.day1", "TUESDAY": "mail.day2", "WEDNESDAY": "mail.day3", "THURSDAY": "mail.day4",
	"FRIDAY": "mail.day5", "SATURDAY": "mail.day6", "SUNDAY": "mail.day7",
}

// author words one mail.
type author struct {
	*topic
	letter
	baseURL string
	now     time.Time
}

func (s *Service) word(t *topic) *letter {
	a := &author{topic: t, baseURL: s.PublicURL, now: s.Clock.Now()}
	a.Language, a.Shop = t.Language, cmp.Or(t.shop.Name, s.from.Name, hostOf(s.PublicURL), "Doorbuster")
	if t.order != nil {
		a.notice()
	} else {
		a.accountMail()
	}
	a.signOff()
	return &a.letter
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func (a *author) say(text messages.Text) string { return text.For(a.Language) }

func (a *author) open(subject messages.Text, paragraphs ...messages.Text) {
	a.Subject = a.say(subject)
	a.add(paragraphs...)
}

func (a *author) add(paragraphs ...messages.Text) {
	for _, text := range paragraphs {
		a.Paragraphs = append(a.Paragraphs, a.say(text))
	}
}

func (a *author) detail(label messages.Text, value string) {
	if value != "" {
		a.Details = append(a.Details, labelled{a.say(label), value})
	}
}

func (a *author) button(label messages.Text, path string) {
	a.Button = &labelled{a.say(label), a.baseURL + path}
}

// time is in the campaign's zone, which it names, since the reader's own is not known.
func (a *author) time(t time.Time) string {
	zone := time.UTC
	if a.campaign != nil {
		if named, err := time.LoadLocation(a.campaign.TimeZone); err == nil {
			zone = named
		}
	}
	return fmt.Sprintf("%s (%s)", t.In(zone).Format(a.say(messages.New("mail.timeLayout"))), zone)
}

func money(m *domain.Money) string {
	if m == nil {
		return ""
	}
	return m.Amount + " " + m.Currency
}

func (a *author) accountMail() {
	switch a.kind {
	case SignInCode:
		minutes := int(math.Ceil(a.Expires.Sub(a.now).Minutes()))
		a.open(messages.New("mail.codeSubject", "Code", a.secret, "Shop", a.Shop),
			messages.New("mail.codeBody", "Minutes", minutes), messages.New("mail.codeWarning"))
		a.Code = a.secret
	case Invitation:
		a.open(messages.New("mail.invitationSubject", "Shop", a.Shop), messages.New("mail.invitationBody", "Time", a.time(a.Expires)))
		a.button(messages.New("mail.choosePassword"), "/admin/invitation#token="+a.secret)
	case PasswordReset:
		a.open(messages.New("mail.resetSubject", "Shop", a.Shop),
			messages.New("mail.resetBody", "Time", a.time(a.Expires)), messages.New("mail.resetWarning"))
		a.button(messages.New("mail.choosePassword"), "/admin/invitation#token="+a.secret)
	default:
		a.open(messages.New("mail.testSubject", "Shop", a.Shop), messages.New("mail.testBody"))
		a.button(messages.New("mail.openAdmin"), "/admin")
	}
}

func (a *author) notice() {
	o, button, path := a.order, messages.New("mail.myVouchers"), "/vouchers"
	switch a.kind {
	case Voucher:
		a.open(messages.New("mail.voucherSubject", "Title", o.Title))
		switch o.Source {
		case domain.FromDraw:
			a.add(messages.New("mail.youWon"))
		case domain.FromWaitingList:
			a.add(messages.New("mail.yourTurn"))
		}
		a.showVoucher()
	case LapsesSoon:
		a.open(messages.New("mail.lapsesSubject", "Title", o.Title), messages.New("mail.lapsesBody", "Time", a.time(*o.ValidUntil)))
		a.showVoucher()
	case Won, TurnCame:
		if a.kind == Won {
			a.open(messages.New("mail.wonSubject", "Title", o.Title), messages.New("mail.youWon"))
		} else {
			a.open(messages.New("mail.turnSubject", "Title", o.Title), messages.New("mail.yourTurn"))
		}
		a.add(messages.New("mail.payBy", "Price", money(new(o.Price())), "Time", a.time(*o.HeldUntil)))
		button, path = messages.New("mail.pay"), fmt.Sprintf("/sale/%d", a.campaign.ID)
	case Cancelled:
		a.open(messages.New("mail.cancelledSubject", "Title", o.Title), messages.New("mail.cancelledBody"))
		if o.RefundDue {
			a.add(messages.New("mail.refundDue"))
		}
	case Refunded:
		a.open(messages.New("mail.refundedSubject", "Title", o.Title),
			messages.New("mail.refundedBody", "Amount", money(cmp.Or(a.Refund, new(o.Price())))))
	}
	a.detail(messages.New("mail.sale"), a.campaign.Name)
	a.detail(messages.New("mail.order"), fmt.Sprint(o.ID))
	if a.shop.EmailSignIn { // Without it, the reader has no way into their vouchers from a plain link.
		a.button(button, path)
	} else {
		a.button(messages.New("mail.openSale"), fmt.Sprintf("/sale/%d", a.campaign.ID))
	}
}

// showVoucher gives all that the buyer needs at the till.
func (a *author) showVoucher() {
	o, use := a.order, terms.Read(a.order.Terms)
	a.add(messages.New("mail.showCode"))
	a.Code = *o.Code()
	a.detail(messages.New("mail.description"), a.description)
	a.detail(messages.New("mail.worth"), money(o.FaceValue()))
	if o.PriceMinor != 0 {
		a.detail(messages.New("mail.paid"), money(new(o.Price())))
	}
	a.detail(messages.New("mail.where"), a.merchant)
	if o.ValidFrom != nil {
		a.detail(messages.New("mail.validFrom"), a.time(*o.ValidFrom))
	}
	if o.ValidUntil != nil {
		a.detail(messages.New("mail.validUntil"), a.time(*o.ValidUntil))
	}
	for _, span := range use.Hours {
		days := make([]string, len(span.Days))
		for i, day := range span.Days {
			days[i] = a.say(messages.New(weekdayNames[day]))
		}
		a.detail(messages.New("mail.hours"), fmt.Sprintf("%s %s–%s",
			strings.Join(days, a.say(messages.New("mail.listSeparator"))), span.From, span.Until))
	}
	a.detail(messages.New("mail.minimumSpend"), money(use.MinimumSpend))
	if o.PriceMinor != 0 && use.BuyerMayReturn {
		a.detail(messages.New("mail.returns"), a.say(messages.New("mail.mayReturn")))
	}
	if o.PriceMinor != 0 && use.ReturnWhenLapsed {
		a.detail(messages.New("mail.returns"), a.say(messages.New("mail.refundedIfLapsed")))
	}
}

func (a *author) signOff() {
	shop := a.shop
	a.Colour = *cmp.Or(shop.Colour, new("#1f2937"))
	for _, line := range []*string{&a.Shop, shop.ContactAddress, shop.ContactPhone, shop.ContactEmail} {
		if line != nil && *line != "" {
			a.Footer = append(a.Footer, *line)
		}
	}
	if shop.TermsURL != nil {
		a.Links = append(a.Links, labelled{a.say(messages.New("mail.terms")), *shop.TermsURL})
	}
	if shop.PrivacyURL != nil {
		a.Links = append(a.Links, labelled{a.say(messages.New("mail.privacy")), *shop.PrivacyURL})
	}
}
