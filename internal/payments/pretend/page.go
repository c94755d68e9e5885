package pretend

import (
	_ "embed" // For the page.
	"html/template"
	"net/http"

	"doorbuster/internal/domain"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/payments"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Parse(pageText))

// Register adds the pretend payment page.
func (p *Provider) Register(mux *http.ServeMux) {
	mux.HandleFunc("GET "+pagePath+"{id}", p.show)
	mux.HandleFunc("POST "+pagePath+"{id}", func(w http.ResponseWriter, r *http.Request) {
		if s := p.move(r.PathValue("id"), payments.Paid); s.State == payments.Paid {
			http.Redirect(w, r, s.bill.PaidURL, http.StatusSeeOther)
		} else {
			p.show(w, r)
		}
	})
}

func (p *Provider) show(w http.ResponseWriter, r *http.Request) {
	s := p.move(r.PathValue("id"), payments.Open)
	say := func(text messages.Text) string { return text.For(r.Header.Get("Accept-Language")) }
	total := domain.MoneyOf(s.AmountMinor, s.Currency)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	if s.bill.Key == "" {
		w.WriteHeader(http.StatusNotFound)
	}
	_ = page.Execute(w, map[string]any{ // It fails only if the visitor has gone.
		"Open": s.State == payments.Open, "Bill": s.bill,
		"Language": say(messages.New("payments.pretendLanguage")),
		"Title":    say(messages.New("payments.pretendTitle")),
		"Warning":  say(messages.New("payments.pretendWarning")),
		"Pay":      say(messages.New("payments.pretendPay", "Amount", total.Amount, "Currency", total.Currency)),
		"Closed":   say(messages.New("payments.pretendClosed")),
		"Back":     say(messages.New("payments.pretendBack")),
	})
}
