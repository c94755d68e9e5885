package webhooks

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/ent"
	"doorbuster/internal/domain"
	"doorbuster/internal/testing/webhooktest"
)

func TestEachReceiverGetsTheEventSignedWithItsOwnSecret(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		one, two := r.receiver(), r.receiver()
		r.store(1)
		r.run(r.Service)

		m := one.Await(1)[0]
		assert.True(t, m.SignedWith(one.row.Secret))
		assert.False(t, m.SignedWith(two.row.Secret))
		assert.True(t, two.Await(1)[0].SignedWith(two.row.Secret))
		assert.Equal(t, "application/json", m.Header.Get("Content-Type"))
		assert.Equal(t, "order.created", m.Type)
		assert.Equal(t, r.Clock.Now(), m.Timestamp)
		assert.Equal(t, "9007199254740993", m.Data["id"])
	})
}

func TestARotatedSecretSignsForOneMoreDay(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to := r.receiver()
		r.run(r.Service)
		rotated, err := r.RotateSecret(t.Context(), domain.System(), to.row.ID)
		require.NoError(t, err)
		require.NotEqual(t, to.row.Secret, rotated.Secret)

		for i, step := range []struct {
			wait time.Duration
			old  bool
		}{{24*time.Hour - time.Second, true}, {time.Second, false}} {
			r.advance(step.wait)
			r.store(1)
			m := to.Await(i + 1)[i]
			assert.True(t, m.SignedWith(rotated.Secret))
			assert.Equal(t, step.old, m.SignedWith(to.row.Secret))
			r.untilDelivered(to, i+1)
		}
	})
}

func TestLoopbackIsRefusedUnlessAllowed(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.AllowPrivate = false
		to := r.receiver()
		r.store(1)
		r.run(r.Service)

		d := r.attempted(to, 1)
		assert.Contains(t, *d.Response, "--webhook-allow-private")
		assert.Nil(t, d.ResponseStatus)
		assert.Empty(t, to.Messages())
	})
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to, elsewhere := r.receiver(), webhooktest.Start(t)
		to.Answer(func(w http.ResponseWriter, request *http.Request, _ webhooktest.Message) {
			http.Redirect(w, request, elsewhere.URL, http.StatusTemporaryRedirect)
		})
		r.store(1)
		r.run(r.Service)

		d := r.attempted(to, 1)
		assert.Equal(t, domain.DeliveryPending, d.Status)
		assert.Equal(t, new(307), d.ResponseStatus)
		assert.Empty(t, elsewhere.Messages())
	})
}

func TestAnyAnswerCanBeKept(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to := r.receiver()
		to.Answer(webhooktest.Status(http.StatusOK, "a\x00\xff\"\\"+strings.Repeat("好", 100_000)))
		r.store(1)
		r.run(r.Service)

		d := r.attempted(to, 1)
		assert.Equal(t, domain.DeliveryDelivered, d.Status)
		assert.Equal(t, `a"\`+strings.Repeat("好", 339), *d.Response)
	})
}

func TestOnlyA2xxAnswerDelivers(t *testing.T) {
	for status, want := range map[int]bool{101: false, 200: true, 204: true, 299: true, 302: false, 404: false, 410: false, 503: false} {
		assert.Equal(t, want, isSuccess(status), status)
	}
}

func TestEachReplacedSecretSignsForItsOwnDay(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to := r.receiver()
		r.run(r.Service)
		rotate := func() (*ent.Webhook, error) { return r.RotateSecret(t.Context(), domain.System(), to.row.ID) }
		second, err := rotate()
		require.NoError(t, err)
		r.advance(time.Hour)
		for range maxReplacedSecrets - 1 {
			_, err = rotate()
			require.NoError(t, err)
		}
		_, err = rotate()
		assert.Equal(t, domain.InvalidState, domain.CodeOf(err), "one more would have to end a secret early")

		for i, step := range []struct {
			wait          time.Duration
			first, second bool
		}{{23*time.Hour - time.Second, true, true}, {time.Second, false, true}, {time.Hour, false, false}} {
			r.advance(step.wait)
			r.store(1)
			m := to.Await(i + 1)[i]
			assert.Equal(t, step.first, m.SignedWith(to.row.Secret))
			assert.Equal(t, step.second, m.SignedWith(second.Secret))
			r.untilDelivered(to, i+1)
		}
		_, err = rotate()
		assert.NoError(t, err)
	})
}

func TestAReceiverIsFailingFromItsFirstFailureUntilASuccess(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		to, start := r.receiver(), r.Clock.Now()
		r.store(1)
		to.Answer(webhooktest.Status(http.StatusBadGateway, ""))
		r.run(r.Service)
		r.attempted(to, 1)
		to.Answer(webhooktest.Status(http.StatusNotFound, ""))
		r.advance(3 * time.Second)
		r.attempted(to, 2)
		row := r.DB.Webhook.GetX(t.Context(), to.row.ID)
		assert.True(t, start.Equal(*row.FailingSince))
		assert.Equal(t, new("HTTP 404"), row.LastFailure)

		to.Answer(accept)
		r.advance(time.Minute)
		r.untilDelivered(to, 1)
		row = r.DB.Webhook.GetX(t.Context(), to.row.ID)
		assert.Nil(t, row.FailingSince)
		assert.Nil(t, row.LastFailure)
	})
}
