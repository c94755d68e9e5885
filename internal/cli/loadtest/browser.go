package loadtest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"doorbuster/internal/visitor"
)

const maxAnswerBytes = 8 << 20

// browser sends all visitors' requests over the API client's connections.
type browser struct {
	site   string
	client *http.Client
}

func (b browser) Do(ctx context.Context, r visitor.Request) (visitor.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.site+r.Target, bytes.NewReader(r.Body))
	if err != nil {
		return visitor.Response{}, err
	}
	if r.Body != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/json")
	}
	if r.Token != "" {
		request.Header.Set("Authorization", "Bearer "+r.Token)
	}
	response, err := b.client.Do(request)
	if err != nil {
		return visitor.Response{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	ms, _ := strconv.Atoi(response.Header.Get("X-Poll-After-Ms")) // Without the header the visitor keeps its pace.
	return visitor.Response{Status: response.StatusCode, PollAfter: time.Duration(ms) * time.Millisecond, Body: body}, err
}
