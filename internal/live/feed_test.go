package live

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// board is one number that a feed watches.
type board struct {
	*feed[int64]
	t     *testing.T
	shown *Reading[int64]
	err   error
	reads int
}

const boardID = 1

func newBoard(t *testing.T, perPass int) *board {
	b := &board{t: t, shown: &Reading[int64]{}}
	b.feed = newFeed(pace{watchers: perPass, renderings: 2}, func(context.Context, []int64) (map[int64]*Reading[int64], error) {
		b.reads++
		return map[int64]*Reading[int64]{boardID: b.shown}, b.err
	})
	return b
}

// show changes the number and runs one pass.
func (b *board) show(n int64, status string) {
	b.shown = &Reading[int64]{Value: n, sequence: n, digest: n, status: status}
	require.NoError(b.t, b.refresh(b.t.Context()))
}

// crowd adds watchers who have taken their first value.
func (b *board) crowd(n int) []<-chan *Reading[int64] {
	watchers := make([]<-chan *Reading[int64], n)
	for i := range watchers {
		watchers[i] = b.watch(b.t.Context(), boardID, nil, b.shown)
		<-watchers[i]
	}
	return watchers
}

// told takes what waits for each watcher, by the watcher's place.
func told(watchers []<-chan *Reading[int64]) map[int]int64 {
	values := map[int]int64{}
	for i, updates := range watchers {
		if len(updates) > 0 {
			values[i] = (<-updates).Value
		}
	}
	return values
}

func TestWatchersShareOneReadAndNobodyCostsNone(t *testing.T) {
	b := newBoard(t, 1000)
	b.show(1, "")
	assert.Zero(t, b.reads)

	watchers := b.crowd(1000)
	b.show(2, "")
	assert.Equal(t, 1, b.reads)
	assert.Len(t, told(watchers), 1000)
	b.show(2, "")
	assert.Empty(t, told(watchers), "nothing has changed")
}

func TestASlowWatcherHoldsNobodyUpAndGetsTheLatest(t *testing.T) {
	b := newBoard(t, 10)
	slow, quick := b.watch(t.Context(), boardID, nil, b.shown), b.crowd(1)
	for n := int64(1); n <= 100; n++ {
		b.show(n, "")
		require.Equal(t, map[int]int64{0: n}, told(quick))
	}
	assert.EqualValues(t, 100, (<-slow).Value)
	assert.Empty(t, slow)
}

func TestALargeAudienceTakesTurnsAndAllEndUpToDate(t *testing.T) {
	b := newBoard(t, 2)
	watchers := b.crowd(5)
	for _, pass := range []struct {
		n    int64
		want map[int]int64
	}{
		{1, map[int]int64{0: 1, 1: 1}},
		{2, map[int]int64{2: 2, 3: 2}},
		{3, map[int]int64{4: 3, 0: 3}},
		{3, map[int]int64{1: 3, 2: 3}},
		{3, map[int]int64{3: 3}},
		{3, map[int]int64{}},
	} {
		b.show(pass.n, "")
		require.Equal(t, pass.want, told(watchers))
	}
}

func TestAPassRendersForFewAudiencesAndTellsAllOfThose(t *testing.T) {
	b := newBoard(t, 10)
	var watchers []<-chan *Reading[int64]
	for _, audience := range []string{"a", "b", "c", "a", "b"} {
		watchers = append(watchers, b.watch(t.Context(), boardID, audience, b.shown))
	}
	told(watchers)
	b.show(1, "")
	assert.Equal(t, map[int]int64{0: 1, 1: 1, 3: 1, 4: 1}, told(watchers))
	b.show(1, "")
	assert.Equal(t, map[int]int64{2: 1}, told(watchers))
}

func TestAReadingIsRenderedOnceForEachAudience(t *testing.T) {
	var reading Reading[int64]
	as := func(text string) func() []byte { return func() []byte { return []byte(text) } }
	assert.EqualValues(t, "first", reading.Rendered("staff", as("first")))
	assert.EqualValues(t, "first", reading.Rendered("staff", as("second")))
	assert.EqualValues(t, "third", reading.Rendered("public", as("third")))
}

func TestANewStatusGoesRoundFaster(t *testing.T) {
	b := newBoard(t, 2)
	watchers := b.crowd(2*urgency + 1)
	b.show(0, "ENDED") // Only the clock has moved.
	assert.Len(t, told(watchers), 2*urgency)
	b.show(0, "ENDED")
	assert.Len(t, told(watchers), 1)
}

func TestAWatcherIsNeverTakenBackInTime(t *testing.T) {
	b := newBoard(t, 10)
	b.show(5, "SOLD_OUT")
	watchers := b.crowd(1)
	b.show(4, "ON_SALE") // A pass that was read before the watcher came.
	assert.Empty(t, told(watchers))
}

func TestWatchersOutlastAFailedRead(t *testing.T) {
	b := newBoard(t, 10)
	watchers := b.crowd(1)
	b.err = errors.New("the database is away")
	require.Error(t, b.refresh(t.Context()))
	b.err = nil
	b.show(1, "")
	assert.Equal(t, map[int]int64{0: 1}, told(watchers))
}

func TestAWatcherWhoLeavesIsForgotten(t *testing.T) {
	b := newBoard(t, 10)
	ctx, leave := context.WithCancel(t.Context())
	updates := b.watch(ctx, boardID, nil, b.shown)
	<-updates
	leave()
	_, open := <-updates
	assert.False(t, open)
	b.show(1, "")
	assert.Zero(t, b.reads)
}
