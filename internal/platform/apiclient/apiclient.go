// Package apiclient calls a running server's GraphQL API, for the load test and the benchmarks.
package apiclient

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
	// retryTimeout is how long Persist goes on trying.
	retryTimeout   = time.Minute
	firstBackoff   = 20 * time.Millisecond
	longestBackoff = time.Second
	maxAnswerBytes = 8 << 20
)

// Refusal is an error that the API names with a code, at the top level or in userErrors.
type Refusal struct{ Code, Message string }

func (r Refusal) Error() string { return r.Code + ": " + r.Message }

// errNoAnswer marks a request whose outcome is unknown.
var errNoAnswer = errors.New("no answer from the server")

func retryable(err error) bool {
	if r, ok := errors.AsType[Refusal](err); ok {
		return slices.Contains([]string{"IN_PROGRESS", "BUSY", "UNAVAILABLE", "RATE_LIMITED"}, r.Code)
	}
	return errors.Is(err, errNoAnswer)
}

// Variables are an operation's variables, or an input object among them.
type Variables = map[string]any

// Client takes operations whose only top-level field has the alias "result", and decodes that field.
// A nil result discards it.
type Client struct {
	// Retries counts the requests that Persist has sent again.
	Retries atomic.Int64

	endpoint string
	http     *http.Client
}

// New makes a Client that keeps so many connections open. The timeout is for each request, and 0 is none.
func New(address string, connections int, timeout time.Duration) (*Client, error) {
	endpoint, err := url.Parse(address)
	if err != nil || (endpoint.Scheme != "http" && endpoint.Scheme != "https") || endpoint.Host == "" {
		return nil, errors.New("not an http or https address")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(endpoint.Path, "/"), "/graphql") + "/graphql"
	return &Client{endpoint: endpoint.String(), http: &http.Client{
		Timeout:   timeout,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: connections},
		// A redirect would turn the POST into a GET, and send the crowd somewhere that nobody named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Site is the server's address, without /graphql.
func (c *Client) Site() string { return strings.TrimSuffix(c.endpoint, "/graphql") }

// HTTP is for other requests to the server, over the same connections.
func (c *Client) HTTP() *http.Client { return c.http }

// CloseIdle closes the connections that are not in use.
func (c *Client) CloseIdle() { c.http.CloseIdleConnections() }

// Call sends an operation once.
func (c *Client) Call(ctx context.Context, credential, query string, vars Variables, result any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": vars})
	if err != nil {
		return err
	}
	return c.Post(ctx, credential, "application/json", body, result)
}

// Post is Call for a body that is already encoded, such as an upload.
func (c *Client) Post(ctx context.Context, credential, contentType string, body []byte, result any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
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
		return Refusal{Code: answer.Errors[0].Extensions.Code, Message: answer.Errors[0].Message}
	case response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests:
		return fmt.Errorf("%w: %s", errNoAnswer, response.Status)
	case err != nil || answer.Data.Result == nil:
		return fmt.Errorf("%s is not Doorbuster's API: it answered %s without a GraphQL result", request.URL.Redacted(), response.Status)
	}
	var payload struct{ UserErrors []Refusal }
	if json.Unmarshal(answer.Data.Result, &payload) == nil && len(payload.UserErrors) > 0 {
		return payload.UserErrors[0]
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(answer.Data.Result, result)
}

// Persist is Call for operations that are safe to repeat. It retries as a shop's frontend should.
func (c *Client) Persist(ctx context.Context, credential, query string, vars Variables, result any) error {
	giveUp := time.Now().Add(retryTimeout)
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		err := c.Call(ctx, credential, query, vars, result)
		if !retryable(err) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(backoff/2 + rand.N(backoff/2)):
			c.Retries.Add(1)
		}
	}
}
