package database

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATimeoutIsOnlySlownessWhileOthersAreAnswered(t *testing.T) {
	db, err := Open(t.Context(), Config{DataDir: t.TempDir()})
	require.NoError(t, err)
	defer func() { assert.NoError(t, db.Close()) }()
	timeout := Explain(context.DeadlineExceeded)

	longAgo := time.Now().Add(-answeredWithin)
	db.lastAnswer.Store(&longAgo)
	assert.False(t, db.IsOnlySlow(timeout))
	_, err = db.Voucher.Query().Count(t.Context())
	require.NoError(t, err)
	assert.True(t, db.lastAnswer.Load().After(longAgo))

	db.lastAnswer.Store(new(time.Now().Add(time.Hour))) // However long this test is kept waiting.
	assert.True(t, db.IsOnlySlow(timeout))
	assert.False(t, db.IsOnlySlow(errors.Join(ErrCommitUnknown, timeout)), "it may have been stored")
	assert.False(t, db.IsOnlySlow(Explain(io.EOF)), "a broken connection")
}
