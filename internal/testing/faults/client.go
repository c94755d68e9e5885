package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	// attemptTimeout is below the buyer lock's expiry, so that clients of a frozen server meet its locks elsewhere.
	attemptTimeout = 3500 * time.Millisecond
	firstBackoff   = 10 * time.Millisecond
	longestBackoff = 400 * time.Millisecond
)

// The outcomes that the run tells apart. All but the first two are the API's own codes.
const (
	granted      = "OK"
	noAnswer     = "no answer"
	unavailable  = "UNAVAILABLE"
	soldOut      = "SOLD_OUT"
	limitReached = "LIMIT_REACHED"
	invalidState = "INVALID_STATE"
	tooLate      = "PAYMENT_TOO_LATE"
)

type variables = map[string]any

type request struct {
	credential, query string
	variables         variables
}

// answer is what a client learnt, in one attempt or after several.
type answer struct {
	code, message string
	order         shownOrder
	entryID       int64
	body          []byte
	// began is when the first attempt was sent; sent and received are of the last.
	began, sent, received time.Time
	// doubtful is set if any attempt may have taken effect without saying so.
	doubtful bool
}

type shownOrder struct {
	ID      int64 `json:"id,string"`
	Version int
}

func (a answer) final() bool {
	return !slices.Contains([]string{noAnswer, unavailable, "IN_PROGRESS", "BUSY", "RATE_LIMITED"}, a.code)
}

// attempt sends a request once. Its only top-level field must have the alias "result".
func (r *run) attempt(ctx context.Context, to *server, req request, timeout time.Duration) answer {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a := answer{code: noAnswer, sent: time.Now()}
	var err error
	if a.body, err = r.post(ctx, to, req); err == nil {
		a.decode()
	} else {
		a.message = err.Error()
	}
	a.began, a.received, a.doubtful = a.sent, time.Now(), a.code == noAnswer || a.code == unavailable
	r.ledger.count(a.code)
	return a
}

func (r *run) post(ctx context.Context, to *server, req request) ([]byte, error) {
	response, err := r.open(ctx, to, req, "application/json")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return io.ReadAll(response.Body)
}

func (r *run) open(ctx context.Context, to *server, req request, accept string) (*http.Response, error) {
	body, err := json.Marshal(struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{req.query, req.variables})
	if err != nil {
		return nil, err
	}
	message, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL()+"/graphql", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	message.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {accept}, "Authorization": {"Bearer " + req.credential},
	}
	return r.transport.RoundTrip(message)
}

func (a *answer) decode() {
	var parsed struct {
		Data struct {
			Result *struct {
				Order shownOrder
				Entry struct {
					ID int64 `json:"id,string"`
				}
				UserErrors []struct{ Code string }
			}
		}
		Errors []struct {
			Message    string
			Extensions struct{ Code string }
		}
	}
	err := json.Unmarshal(a.body, &parsed)
	switch result := parsed.Data.Result; {
	case err == nil && len(parsed.Errors) > 0:
		a.code, a.message = parsed.Errors[0].Extensions.Code, parsed.Errors[0].Message
	case err != nil || result == nil:
		a.code = "malformed"
	case len(result.UserErrors) > 0:
		a.code = result.UserErrors[0].Code
	default:
		a.code, a.order, a.entryID = granted, result.Order, result.Entry.ID
	}
}

// persist repeats a request unchanged, on any server, until the answer is final, as a shop's frontend should.
func (r *run) persist(ctx context.Context, req request) answer {
	began, doubtful := time.Now(), false
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		servers := r.present()
		a := r.attempt(ctx, servers[rand.IntN(len(servers))], req, attemptTimeout)
		doubtful = doubtful || a.doubtful
		if a.final() || time.Since(began) > patience || !sleep(ctx, backoff/2+rand.N(backoff/2)) {
			a.began, a.doubtful = began, doubtful
			return a
		}
	}
}

// staff makes a request as the owner that must succeed, and decodes its result unless that is nil.
func (r *run) staff(ctx context.Context, query string, vars variables, result any) error {
	a := r.persist(ctx, request{r.ownerKey, query, vars})
	if a.code != granted {
		return fmt.Errorf("%s: %s %s %s", query, a.code, a.message, a.body)
	}
	if result == nil {
		return nil
	}
	var envelope struct{ Data struct{ Result any } }
	envelope.Data.Result = result
	return json.Unmarshal(a.body, &envelope)
}

type buyer struct{ id, token string }

func (r *run) newBuyer() buyer {
	id := fmt.Sprint("buyer-", r.buyers.Add(1))
	claims := jwt.RegisteredClaims{Subject: id, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(r.jwtSecret))
	if err != nil {
		panic(err) // Only a key of the wrong type fails.
	}
	return buyer{id, token}
}

// sleep reports whether the whole time passed before the context ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// await polls until condition gives nil, and otherwise gives its last error.
func await(ctx context.Context, condition func() error) error {
	const interval = 25 * time.Millisecond
	for began := time.Now(); ; {
		err := condition()
		if err == nil || time.Since(began) > patience || !sleep(ctx, interval) {
			return err
		}
	}
}
