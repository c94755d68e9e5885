package visitor

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// script gives its answers in turn, and then the last one for ever.
type script struct {
	answers   []string
	pollAfter time.Duration
	sent      []Request
}

func (s *script) Do(_ context.Context, request Request) (Response, error) {
	answer := s.answers[min(len(s.sent), len(s.answers)-1)]
	s.sent = append(s.sent, request)
	return Response{Status: http.StatusOK, Body: []byte(answer), PollAfter: s.pollAfter}, nil
}

func TestAVisitorObeysHintsAndKeepsItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &script{answers: []string{
			`{"data":{"purchaseVoucher":{"order":null,"userErrors":[{"code":"BUSY","retryAfterMs":10000}]}}}`,
			`{"errors":[{"message":"Later.","extensions":{"code":"RATE_LIMITED","retryAfterMs":20000}}],"data":null}`,
			`{"data":{"purchaseVoucher":{"order":{"id":"7"},"userErrors":[]}}}`,
		}}
		var retries []string
		began := time.Now()
		v := Visitor{Sale: NewSale("1", "2", began), Browser: server, OnRetry: func(code string) { retries = append(retries, code) }}
		id, err := v.Buy(t.Context(), "key")
		require.NoError(t, err)
		assert.Equal(t, "7", id)
		assert.Equal(t, []string{"BUSY", "RATE_LIMITED"}, retries)
		assert.WithinRange(t, time.Now(), began.Add(30*time.Second), began.Add(45*time.Second))
		assert.Equal(t, server.sent[0], server.sent[2])
	})
}

func TestAVisitorPollsAsSeldomAsTheServerAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, opens := &script{answers: []string{`{"data":{}}`}, pollAfter: 20 * time.Second}, time.Now().Add(1000*time.Second)
		v := Visitor{Sale: NewSale("1", "2", opens), Browser: server}
		require.NoError(t, v.Load(t.Context()))
		require.Len(t, server.sent, 3)
		require.NoError(t, v.Wait(t.Context(), opens))
		assert.InDelta(t, 13, len(server.sent)-3, 7, "one read in 50 to 150 seconds")
	})
}
