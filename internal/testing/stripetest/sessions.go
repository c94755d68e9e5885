package stripetest

import (
	"fmt"
	"net/http"
	"strconv"
)

// Session is a Checkout Session.
type Session struct {
	object
	URL           string `json:"url"`
	Status        string `json:"status"`
	PaymentStatus string `json:"payment_status"`
	Amount        int64  `json:"amount_total"`
	Currency      string `json:"currency"`
	Reference     string `json:"client_reference_id"`
	SuccessURL    string `json:"success_url"`
	PaymentIntent string `json:"payment_intent,omitempty"`

	intentStatus string
}

func (s *Server) createSession(r *http.Request) answer {
	session := &Session{
		object: newObject("cs_test", len(s.sessions)), Status: "open", PaymentStatus: "unpaid",
		Reference: r.Form.Get("client_reference_id"), SuccessURL: r.Form.Get("success_url"),
	}
	session.URL = s.URL + "/pay/" + session.ID
	for i := 0; r.Form.Has(fmt.Sprintf("line_items[%d][quantity]", i)); i++ {
		field := func(name string) string { return r.Form.Get(fmt.Sprintf("line_items[%d]%s", i, name)) }
		quantity, _ := strconv.ParseInt(field("[quantity]"), 10, 64)
		amount, _ := strconv.ParseInt(field("[price_data][unit_amount]"), 10, 64)
		session.Amount, session.Currency = session.Amount+quantity*amount, field("[price_data][currency]")
	}
	if session.Amount < 50 {
		return refusal("The total must be at least 50 cents.")
	}
	s.sessions = append(s.sessions, session)
	return success(session)
}

func (s *Server) session(idOrURL string) *Session {
	for _, session := range s.sessions {
		if session.ID == idOrURL || session.URL == idOrURL {
			return session
		}
	}
	return nil
}

func (s *Server) readSession(r *http.Request) answer {
	session := s.session(r.PathValue("id"))
	if session == nil {
		return failure(http.StatusNotFound, "invalid_request_error", "No such session.")
	}
	if session.PaymentIntent == "" || r.Form.Get("expand[0]") != "payment_intent" {
		return success(session)
	}
	return success(struct {
		*Session
		PaymentIntent map[string]string `json:"payment_intent"`
	}{session, map[string]string{"id": session.PaymentIntent, "status": session.intentStatus}})
}

func (s *Server) expireSession(r *http.Request) answer {
	session := s.session(r.PathValue("id"))
	if session == nil || session.Status != "open" {
		return refusal("Only an open session can be expired.")
	}
	session.Status = "expired"
	s.announce("checkout.session.expired", session)
	return success(session)
}

// Session gives the session at an address as it now is.
func (s *Server) Session(url string) (session Session) {
	s.locked(func() { session = *s.session(url) })
	return session
}

// OpenSessions counts the sessions that can be paid.
func (s *Server) OpenSessions() (n int) {
	s.locked(func() {
		for _, session := range s.sessions {
			if session.Status == "open" {
				n++
			}
		}
	})
	return n
}

// Pay pays on the page at an address, and gives the payment's ID, or "" if the page is no longer open.
func (s *Server) Pay(url string) string { return s.complete(url, "paid", "succeeded") }

// PaySlowly is Pay with a method whose money arrives, or fails to, at EndSlowPayment.
func (s *Server) PaySlowly(url string) string { return s.complete(url, "unpaid", "processing") }

func (s *Server) complete(url, paymentStatus, intentStatus string) (intent string) {
	s.locked(func() {
		if session := s.session(url); session.Status == "open" {
			intent = "pi_" + session.ID
			session.Status, session.PaymentStatus = "complete", paymentStatus
			session.PaymentIntent, session.intentStatus = intent, intentStatus
			s.announce("checkout.session.completed", session)
		}
	})
	return intent
}

// EndSlowPayment decides a payment that PaySlowly began.
func (s *Server) EndSlowPayment(url string, paid bool) {
	s.locked(func() {
		if session := s.session(url); paid {
			session.PaymentStatus, session.intentStatus = "paid", "succeeded"
			s.announce("checkout.session.async_payment_succeeded", session)
		} else {
			session.intentStatus = "requires_payment_method"
			s.announce("checkout.session.async_payment_failed", session)
		}
	})
}

// ChangeAmount has a session take another sum than it was asked to.
func (s *Server) ChangeAmount(url string, amount int64) {
	s.locked(func() { s.session(url).Amount = amount })
}
