package loadtest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	requestTimeout = 30 * time.Second
	// retryTimeout is how long one buyer or one check goes on trying.
	retryTimeout   = time.Minute
	firstBackoff   = 20 * time.Millisecond
	longestBackoff = time.Second
	maxAnswerBytes = 8 << 20
)

// refusal is an error that the API names with a code, at the top level or in userErrors.
type refusal struct{ Code, Message string }

func (r refusal) Error() string { return r.Code + ": " + r.Message }

// errNoAnswer marks a request whose outcome is unknown.
var errNoAnswer = errors.New("no answer from the server")

func retryable(err error) bool {
	if r, ok := errors.AsType[refusal](err); ok {
		return slices.Contains([]string{"IN_PROGRESS", "BUSY", "UNAVAILABLE", "RATE_LIMITED"}, r.Code)
	}
	return errors.Is(err, errNoAnswer)
}

type variables = map[string]any

type client struct {
	endpoint string
	http     *http.Client
	retries  atomic.Int64
}

func newClient(address string, connections int) (*client, error) {
	endpoint, err := url.Parse(address)
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") || endpoint.Host == "" {
		return nil, errors.New("--url must be the server's address, such as http://127.0.0.1:8080")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/graphql") + "/graphql"
	return &client{endpoint: endpoint.String(), http: &http.Client{
		Timeout:   requestTimeout,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: connections},
		// A redirect would turn the POST into a GET, and send the crowd somewhere that nobody named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// call sends one operation, whose only top-level field has the alias "result", and decodes that field.
func (c *client) call(ctx context.Context, credential, query string, vars variables, result any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": vars})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+credential)
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)); err != nil {
		return fmt.Errorf("%w: %w", errNoAnswer, err)
	}

	var answer struct {
		Data   struct{ Result json.RawMessage }
		Errors []struct {
			Message    string
			Extensions struct{ Code string }
		}
	}
	err = json.Unmarshal(body, &answer)
	switch {
	case err == nil && len(answer.Errors) > 0:
		return refusal{Code: answer.Errors[0].Extensions.Code, Message: answer.Errors[0].Message}
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%w: %s", errNoAnswer, response.Status)
	case err != nil || answer.Data.Result == nil:
		return fmt.Errorf("%s is not Doorbuster's API: it answered %s without a GraphQL result", request.URL.Redacted(), response.Status)
	}
	var payload struct{ UserErrors []refusal }
	if json.Unmarshal(answer.Data.Result, &payload) == nil && len(payload.UserErrors) > 0 {
		return payload.UserErrors[0]
	}
	return json.Unmarshal(answer.Data.Result, result)
}

// persist is call for operations that are safe to repeat. It retries as a shop's frontend should.
func (c *client) persist(ctx context.Context, credential, query string, vars variables, result any) error {
	giveUp := time.Now().Add(retryTimeout)
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		err := c.call(ctx, credential, query, vars, result)
		if !retryable(err) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(backoff/2 + rand.N(backoff/2)):
			c.retries.Add(1)
		}
	}
}
