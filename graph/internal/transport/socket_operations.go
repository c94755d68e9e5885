package transport

import (
	"context"
	"sync"

	"doorbuster/internal/domain"
)

var errClosing = domain.NewError(domain.Unavailable, "request.connectionClosing")

// socketOperations are those running on one WebSocket, by the IDs that its client gave them.
type socketOperations struct {
	mu   sync.Mutex
	byID map[string]*socketOperation
	// busy also counts those that were cancelled and have yet to return.
	busy    int
	closed  bool
	running sync.WaitGroup
}

type socketOperation struct {
	cancel       context.CancelFunc
	subscription bool
}

// start calls run in a goroutine. Unless the operation was cancelled, it then frees the ID and calls what run gave,
// in that order, since a client may use an ID again as soon as it hears of the end.
func (o *socketOperations) start(ctx context.Context, id string, subscription bool, run func(context.Context) (finish func())) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.closed:
		return errClosing
	case len(o.byID) >= maxSocketOperations || o.busy >= 2*maxSocketOperations:
		return errSocketFull
	case o.byID == nil:
		o.byID = map[string]*socketOperation{}
	}
	ctx, cancel := context.WithCancel(ctx)
	operation := &socketOperation{cancel, subscription}
	o.byID[id] = operation
	o.busy++
	o.running.Go(func() {
		defer cancel()
		finish := run(ctx)
		o.mu.Lock()
		wanted := o.byID[id] == operation
		if wanted {
			delete(o.byID, id)
		}
		o.busy--
		o.mu.Unlock()
		if wanted {
			finish()
		}
	})
	return nil
}

func (o *socketOperations) has(id string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.byID[id] != nil
}

func (o *socketOperations) cancel(id string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if operation := o.byID[id]; operation != nil {
		operation.cancel()
		delete(o.byID, id)
	}
}

// drain refuses new operations, cancels the subscriptions or all, and waits until none runs.
func (o *socketOperations) drain(all bool) {
	o.mu.Lock()
	o.closed = true
	for id, operation := range o.byID {
		if all || operation.subscription {
			operation.cancel()
			delete(o.byID, id)
		}
	}
	o.mu.Unlock()
	o.running.Wait()
}
