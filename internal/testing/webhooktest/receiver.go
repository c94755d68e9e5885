// Package webhooktest is a webhook receiver for tests, on loopback.
package webhooktest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

const patience = time.Minute

// Message is one request as it arrived.
type Message struct {
	ID     string      `json:"-"`
	Header http.Header `json:"-"`
	Body   []byte      `json:"-"`

	Type      string
	Timestamp time.Time
	Data      map[string]any
}

// SignedWith asks the Standard Webhooks library whether the message bears a secret's signature.
func (m Message) SignedWith(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(m.Body, m.Header) == nil
}

// Answer answers a request whose body has been read.
type Answer func(w http.ResponseWriter, r *http.Request, m Message)

// Status answers with a status and a body.
func Status(code int, body string) Answer {
	return func(w http.ResponseWriter, _ *http.Request, _ Message) {
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// Hang answers nothing until the sender gives up.
func Hang(_ http.ResponseWriter, r *http.Request, _ Message) { <-r.Context().Done() }

// HangUp closes the connection without an answer.
func HangUp(http.ResponseWriter, *http.Request, Message) { panic(http.ErrAbortHandler) }

// Receiver keeps every message. It answers 200 until told otherwise.
type Receiver struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	answer   Answer
	messages []Message
}

// Start starts a Receiver until the test ends.
func Start(t testing.TB) *Receiver {
	r := &Receiver{t: t, answer: Status(http.StatusOK, "thanks")}
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	t.Cleanup(func() {
		r.Answer(HangUp)
		server.CloseClientConnections() // Close would wait for those that hang.
		server.Close()
	})
	r.URL = server.URL
	return r
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	m := Message{ID: request.Header.Get("webhook-id"), Header: request.Header, Body: body}
	_ = json.Unmarshal(body, &m) // A bad body shows as a message without a type.
	r.mu.Lock()
	answer := r.answer
	r.messages = append(r.messages, m)
	r.mu.Unlock()
	answer(w, request, m)
}

// Answer sets how later requests are answered.
func (r *Receiver) Answer(answer Answer) *Receiver {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
	return r
}

// Messages lists what has arrived so far.
func (r *Receiver) Messages() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// Await waits until at least n messages have arrived, and lists them all.
func (r *Receiver) Await(n int) []Message {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return len(r.Messages()) >= n }, patience, 10*time.Millisecond, "%d messages should arrive", n)
	return r.Messages()
}
