package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// event is something that happens to an order at most once.
type event struct {
	kind    string
	orderID int64
}

type arrival struct {
	messageID string
	first     time.Time
}

// receiver is the shop's end of the webhooks.
type receiver struct {
	ledger *ledger

	mu       sync.Mutex
	verifier *standardwebhooks.Webhook
	arrivals map[event]arrival
	repeats  int
}

func (r *run) subscribeReceiver(ctx context.Context) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	r.receiver = &receiver{ledger: &r.ledger, arrivals: map[event]arrival{}}
	server := &http.Server{Handler: r.receiver, ReadHeaderTimeout: patience}
	r.closers = append(r.closers, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }()

	const query = `mutation ($url: String!) { result: createWebhook(url: $url,
		events: ["order.created", "order.confirmed", "order.cancelled", "order.expired"]) { secret userErrors { code message } } }`
	var result struct{ Secret string }
	if err := r.staff(ctx, query, variables{"url": "http://" + listener.Addr().String()}, &result); err != nil {
		return err
	}
	r.receiver.mu.Lock()
	defer r.receiver.mu.Unlock()
	r.receiver.verifier, err = standardwebhooks.NewWebhook(result.Secret)
	return err
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest) // The sender was killed.
		return
	}
	if err := r.accept(body, request.Header); err != nil {
		r.ledger.problem("webhook %s: %v", body, err)
	}
	w.WriteHeader(http.StatusNoContent)
}

func (r *receiver) accept(body []byte, header http.Header) error {
	var message struct {
		Type string
		Data shownOrder
	}
	if err := json.Unmarshal(body, &message); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.verifier.Verify(body, header); err != nil {
		return err
	}
	e, id := event{message.Type, message.Data.ID}, header.Get(standardwebhooks.HeaderWebhookID)
	earlier, repeated := r.arrivals[e]
	if !repeated {
		r.arrivals[e] = arrival{id, time.Now()}
		return nil
	}
	if r.repeats++; earlier.messageID != id {
		return fmt.Errorf("it came as both %s and %s", earlier.messageID, id)
	}
	return nil
}

func (r *receiver) received() (arrivals map[event]arrival, repeats int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.arrivals), r.repeats
}
