package visitor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Browser makes one visitor's requests. An error means that no answer came.
type Browser interface {
	Do(ctx context.Context, request Request) (Response, error)
}

// Request is a POST of JSON if it has a Body, and otherwise a GET.
type Request struct {
	// Target is the path and the query.
	Target string
	Token  string
	Body   []byte
}

// Response is good until its Browser's next request.
type Response struct {
	Status int
	// PollAfter is the header X-Poll-After-Ms, or 0.
	PollAfter time.Duration
	Body      []byte
}

// The codes that a visitor acts on.
const (
	SoldOut = "SOLD_OUT"
	// Offline stands for a request that got no answer, or only a proxy's.
	Offline = "OFFLINE"
)

// transient are the refusals after which a visitor tries again. NOT_STARTED comes from a server whose clock lags.
var transient = []string{"IN_PROGRESS", "BUSY", "UNAVAILABLE", "RATE_LIMITED", "NOT_STARTED", Offline}

// Refusal is an answer without the result that was asked for.
type Refusal struct {
	Code, Message string
	RetryAfterMs  int
}

func (r *Refusal) Error() string {
	if r.Message == "" {
		return r.Code
	}
	return r.Code + ": " + r.Message
}

func (r *Refusal) transient() bool { return slices.Contains(transient, r.Code) }

// Refusal gives the answer's first error, or nil. Only an answer with one is decoded: inside a JSON string a quote is
// escaped, so a shop's own text cannot look like these keys.
func (r Response) Refusal() *Refusal {
	if bytes.Contains(r.Body, []byte(`"errors":[{`)) || bytes.Contains(r.Body, []byte(`"userErrors":[{`)) {
		var answer struct {
			Errors []struct {
				Message    string
				Extensions Refusal
			}
			Data map[string]*struct{ UserErrors []*Refusal }
		}
		_ = json.Unmarshal(r.Body, &answer) // A field that is no mutation's payload is skipped.
		if len(answer.Errors) > 0 {
			first := answer.Errors[0]
			first.Extensions.Message = first.Message
			return &first.Extensions
		}
		for _, payload := range answer.Data {
			if payload != nil && len(payload.UserErrors) > 0 {
				return payload.UserErrors[0]
			}
		}
	}
	switch {
	case r.Status == http.StatusOK:
		return nil
	case r.Status == http.StatusTooManyRequests || r.Status >= http.StatusInternalServerError:
		return &Refusal{Code: Offline, Message: http.StatusText(r.Status)}
	}
	return &Refusal{Code: fmt.Sprint("HTTP ", r.Status), Message: http.StatusText(r.Status)}
}
