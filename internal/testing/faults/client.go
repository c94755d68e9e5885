package faults

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"doorbuster/internal/platform/periodic"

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
	granted         = "OK"
	noAnswer        = "no answer"
	unavailable     = "UNAVAILABLE"
	soldOut         = "SOLD_OUT"
	limitReached    = "LIMIT_REACHED"
	invalidState    = "INVALID_STATE"
	tooLate         = "PAYMENT_TOO_LATE"
	ended           = "ENDED"
	invalidInput    = "INVALID_INPUT"
	noLongerValid   = "NO_LONGER_VALID"
	alreadyRedeemed = "ALREADY_REDEEMED"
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
	// Only the answer to a payment has these.
	Code       string
	ValidUntil time.Time
}

func (a answer) final() bool {
	return !slices.Contains([]string{noAnswer, unavailable, "IN_PROGRESS", "BUSY", "RATE_LIMITED"}, a.code)
}

// attempt sends a request once. Its only top-level field must have the alias "result".
func (r *run) attempt(ctx context.Context, to *server, req request, timeout time.Duration) answer {
	a := answer{code: noAnswer, sent: time.Now()}
	var err error
	if a.body, err = to.connections.post(ctx, req, a.sent.Add(timeout)); err == nil {
		a.decode()
	} else {
		a.message = err.Error()
	}
	a.began, a.received, a.doubtful = a.sent, time.Now(), a.code == noAnswer || a.code == unavailable
	r.ledger.count(a.code)
	return a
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
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Value == "array" && mismatch.Field == "Data.Result" {
		err = nil // The result is a list, which has none of these fields.
	}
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
	began, doubtful, timeout := time.Now(), false, attemptTimeout
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		servers := r.present()
		a := r.attempt(ctx, servers[rand.IntN(len(servers))], req, timeout)
		if a.received.Sub(a.sent) >= timeout {
			timeout *= 2 // On a starved machine, a long request would else be called off every time.
		}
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
	return a.result(result)
}

func (a answer) result(into any) error {
	var envelope struct{ Data struct{ Result any } }
	envelope.Data.Result = into
	return json.Unmarshal(a.body, &envelope)
}

type buyer struct{ id, token string }

func (r *run) newBuyer() buyer { return r.buyerCalled(fmt.Sprint("buyer-", r.buyers.Add(1))) }

func (r *run) buyerCalled(id string) buyer {
	claims := jwt.RegisteredClaims{Subject: id, ExpiresAt: jwt.NewNumericDate(time.Now().Add(time.Hour))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(r.jwtSecret))
	if err != nil {
		panic(err) // Only a key of the wrong type fails.
	}
	return buyer{id, token}
}

// sleep reports whether the whole time passed before the context ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	return periodic.Sleep(ctx, duration) == nil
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
