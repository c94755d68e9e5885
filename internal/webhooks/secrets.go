package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"maps"
	"slices"
	"time"

	"doorbuster/ent"
	"doorbuster/internal/domain"
)

const (
	secretBytes = 32
	// rotationOverlap is how long a secret goes on signing after it is replaced.
	rotationOverlap = 24 * time.Hour
	// maxReplacedSecrets bounds the signatures that each request carries beside the current secret's.
	maxReplacedSecrets = 10
)

func newSecret() string {
	key := make([]byte, secretBytes)
	_, _ = rand.Read(key) // It cannot fail.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// replacedSecrets gives the earlier secrets that still sign, each with the time when it was replaced.
func replacedSecrets(receiver *ent.Webhook, now time.Time) map[string]time.Time {
	replaced := map[string]time.Time{}
	maps.Copy(replaced, receiver.OlderSecrets)
	if receiver.PreviousSecret != nil && receiver.RotatedAt != nil {
		replaced[*receiver.PreviousSecret] = *receiver.RotatedAt
	}
	maps.DeleteFunc(replaced, func(_ string, at time.Time) bool { return now.Sub(at) >= rotationOverlap })
	return replaced
}

// signingSecrets lists the secrets that sign a request, the current one first.
func signingSecrets(receiver *ent.Webhook, now time.Time) []string {
	return slices.AppendSeq([]string{receiver.Secret}, maps.Keys(replacedSecrets(receiver, now)))
}

// RotateSecret gives a receiver a new secret. Each replaced one signs for its own day, whatever rotations follow,
// because the receiver may still be using any of them.
func (s *Service) RotateSecret(ctx context.Context, who domain.Caller, id int64) (*ent.Webhook, error) {
	return withReceiver(ctx, s, id, func(tx *ent.Tx, old *ent.Webhook) (*ent.Webhook, error) {
		now := s.Clock.Now()
		older := replacedSecrets(old, now)
		if len(older) >= maxReplacedSecrets {
			return nil, domain.NewError(domain.InvalidState, "webhooks.tooManyRotations", "Max", maxReplacedSecrets)
		}
		rotated, err := tx.Webhook.UpdateOne(old).
			SetOlderSecrets(older).SetPreviousSecret(old.Secret).SetRotatedAt(now).SetSecret(newSecret()).
			ClearIdempotencyKey(). // Repeating the call that made the receiver must not show this secret.
			Save(ctx)
		if err != nil {
			return nil, err
		}
		return rotated, s.audit(ctx, tx, who, "secret_rotated", rotated, nil)
	})
}
