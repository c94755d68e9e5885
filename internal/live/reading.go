package live

import "sync"

// Reading is something as it was at one moment. Watchers share its Value, and must not change it.
type Reading[T any] struct {
	Value T

	// sequence orders the readings of one thing, so that no watcher is taken back in time.
	sequence int64
	// status can change by the clock alone.
	status string
	// digest differs when anything else does.
	digest int64
	// renderings holds a *rendering for each Audience.
	renderings sync.Map
}

// Audience is a comparable value that is equal for watchers who are sent the same bytes for the same reading.
type Audience any

type rendering struct {
	once sync.Once
	text []byte
}

// Rendered gives the reading as bytes. Only the first caller of each audience runs render, and the rest get its result.
func (r *Reading[T]) Rendered(audience Audience, render func() []byte) []byte {
	stored, _ := r.renderings.LoadOrStore(audience, &rendering{})
	shared := stored.(*rendering)
	shared.once.Do(func() { shared.text = render() })
	return shared.text
}
