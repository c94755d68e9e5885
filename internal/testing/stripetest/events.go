package stripetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// longestDelay is enough for events to overtake each other.
const longestDelay = time.Second

type event struct {
	object
	Type       string                     `json:"type"`
	Created    int64                      `json:"created"`
	APIVersion string                     `json:"api_version"`
	Data       map[string]json.RawMessage `json:"data"`
}

// SendEventsTo has each later event posted to one of these addresses. Without any, events are only listed.
func (s *Server) SendEventsTo(urls ...string) { s.locked(func() { s.webhooks = urls }) }

// announce never retries, so an event that is not accepted is lost.
func (s *Server) announce(kind string, about any) {
	e := &event{
		object: newObject("evt", len(s.events)), Type: kind, Created: s.now().Unix(),
		APIVersion: "2020-08-27", Data: map[string]json.RawMessage{"object": encode(about)},
	}
	s.events = append(s.events, e)
	if len(s.webhooks) == 0 {
		return
	}
	copies := 1
	if s.random.Float64() < 2*s.faultRate {
		copies = 2 * s.random.IntN(2) // Dropped or repeated.
	}
	for range copies {
		url, delay := s.webhooks[s.random.IntN(len(s.webhooks))], time.Duration(0)
		if s.random.Float64() < s.faultRate {
			delay = time.Duration(s.random.Int64N(int64(longestDelay)))
		}
		s.sending.Go(func() {
			time.Sleep(delay)
			PostEvent(url, WebhookSecret, encode(e))
		})
	}
}

// PostEvent signs an event as Stripe does and posts it. It gives the answer's status, or 0 if there was none.
func PostEvent(url, secret string, body []byte) int {
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0
	}
	now := time.Now().Unix()
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write(fmt.Appendf(nil, "%d.%s", now, body))
	request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now, signature.Sum(nil)))
	request.Close = true
	response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return 0
	}
	_ = response.Body.Close()
	return response.StatusCode
}

func (s *Server) listEvents(r *http.Request) answer {
	since, _ := strconv.ParseInt(r.Form.Get("created[gte]"), 10, 64)
	wanted := map[string]bool{}
	for i := 0; r.Form.Has(fmt.Sprintf("types[%d]", i)); i++ {
		wanted[r.Form.Get(fmt.Sprintf("types[%d]", i))] = true
	}
	return page(r, s.events, func(e *event) bool { return e.Created >= since && wanted[e.Type] })
}
