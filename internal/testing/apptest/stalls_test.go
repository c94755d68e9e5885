package apptest

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAnOutageDuringAStallIsSentAgain(t *testing.T) {
	const outage, refusal = `{"errors":[{"extensions":{"code":"UNAVAILABLE"}}]}`, `{"errors":[{"extensions":{"code":"FORBIDDEN"}}]}`
	for name, c := range map[string]struct {
		answer       *Answer
		stalls, sent int
	}{
		"no stall":        {newAnswer(t, []byte(outage)), 0, 1},
		"one stall":       {newAnswer(t, []byte(outage)), 1, 2},
		"endless stalls":  {newAnswer(t, []byte(outage)), 100, 1 + maxResends},
		"plain HTTP":      {&Answer{Status: http.StatusServiceUnavailable}, 1, 2},
		"a final refusal": {newAnswer(t, []byte(refusal)), 1, 1},
	} {
		p, sent := &pulse{}, 0
		p.despiteStalls(func() *Answer {
			time.Sleep(time.Millisecond)
			p.lastBeat = time.Now().Add(time.Hour) // So that a real stall cannot count.
			if sent++; sent <= c.stalls {
				p.lastBeat = time.Now().Add(-2 * stallLength)
			}
			return c.answer
		})
		assert.Equal(t, c.sent, sent, name)
	}
}
