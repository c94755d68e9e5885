package acceptance_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
	"doorbuster/internal/testing/apptest"
	"doorbuster/internal/testing/webhooktest"
)

const createWebhookMutation = `mutation($url: String!, $events: [String!]!) {
	createWebhook(url: $url, events: $events) { webhook { id } secret userErrors { code message field } }
}`

// hook is a receiver that a shop knows.
type hook struct {
	*webhooktest.Receiver
	id, secret string
}

func addHook(t *testing.T, s *apptest.Shop, events ...string) hook {
	receiver := webhooktest.Start(t)
	made := s.As(domain.Owner).Must(createWebhookMutation, apptest.Vars{"url": receiver.URL + "/hooks?token=hush", "events": events})
	return hook{receiver, made.String("createWebhook.webhook.id"), made.String("createWebhook.secret")}
}

func (h hook) deliveries(s *apptest.Shop, vars apptest.Vars) *apptest.Answer {
	vars["id"] = h.id
	return s.As(domain.Owner).Must(`query($id: ID!, $status: DeliveryStatus, $first: Int! = 100, $after: String) {
		list: webhookDeliveries(webhookId: $id, status: $status, first: $first, after: $after) {
			totalCount pageInfo { hasNextPage endCursor }
			nodes { id messageId event body status attempts responseStatus response nextAttemptAt }
		}
	}`, vars)
}

// changeHook runs a mutation that takes only an ID.
func changeHook(s *apptest.Shop, mutation, id, fields string) *apptest.Answer {
	return s.As(domain.Owner).Do(`mutation($id: ID!) { result: `+mutation+`(id: $id) { `+fields+` userErrors { code message field } } }`, apptest.Vars{"id": id})
}

func TestAReceiverIsTestedResentToRotatedMovedAndDeleted(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze() // Only a resend brings a retry.
		owner, h := s.As(domain.Owner), addHook(t, s, "order.created")
		h.Answer(webhooktest.Status(http.StatusTeapot, "<b>not now</b>"))
		id := changeHook(s, "sendTestWebhook", h.id, "delivery { id }").OK().String("result.delivery.id")
		first := h.Await(1)[0]
		assert.Equal(t, "webhook.test", first.Type)
		assert.True(t, first.SignedWith(h.secret))

		var shown *apptest.Answer
		attempts := func(n int) func() bool {
			return func() bool {
				shown = h.deliveries(s, apptest.Vars{})
				return shown.Int("list.nodes.0.attempts") == n
			}
		}
		apptest.Eventually(t, "the answer is shown", attempts(1))
		assert.Equal(t, "PENDING", shown.String("list.nodes.0.status"))
		assert.Equal(t, 418, shown.Int("list.nodes.0.responseStatus"))
		assert.Equal(t, "<b>not now</b>", shown.String("list.nodes.0.response"))
		assert.Equal(t, first.ID, shown.String("list.nodes.0.messageId"))
		assert.Equal(t, string(first.Body), shown.String("list.nodes.0.body"))
		assert.Contains(t, owner.Get("/metrics").Body, "\ndoorbuster_webhook_backlog 1\n")

		secret := changeHook(s, "rotateWebhookSecret", h.id, "secret").OK().String("result.secret")
		require.NotEqual(t, h.secret, secret)
		moved := webhooktest.Start(t)
		updated := owner.Must(`mutation($id: ID!, $url: String!) {
			updateWebhook(id: $id, url: $url, events: ["order.expired", "order.expired"]) { secret webhook { events } userErrors { code } }
		}`, apptest.Vars{"id": h.id, "url": " " + moved.URL + " "})
		assert.JSONEq(t, `{"secret": null, "webhook": {"events": ["order.expired"]}, "userErrors": []}`, updated.JSON("updateWebhook"))

		changeHook(s, "resendWebhookDelivery", id, "").OK()
		again := moved.Await(1)[0]
		assert.Equal(t, first.ID, again.ID)
		assert.True(t, again.SignedWith(secret))
		assert.True(t, again.SignedWith(h.secret))
		apptest.Eventually(t, "the second answer is shown", attempts(2))
		assert.Equal(t, "DELIVERED", shown.String("list.nodes.0.status"))
		assert.Contains(t, owner.Get("/metrics").Body, "\ndoorbuster_webhook_backlog 0\n")

		changeHook(s, "deleteWebhook", h.id, "").OK()
		assert.Zero(t, owner.Must(`{ webhooks { id } }`, nil).Len("webhooks"))
		for _, mutation := range []string{"deleteWebhook", "rotateWebhookSecret", "sendTestWebhook"} {
			assert.Equal(t, domain.NotFound, changeHook(s, mutation, h.id, "").Code(), mutation)
		}
		assert.Equal(t, domain.NotFound, changeHook(s, "resendWebhookDelivery", id, "").Code())

		log := owner.Must(`{ auditLog { nodes { action subjectName changes { old new } } } }`, nil)
		assert.Subset(t, log.Strings("auditLog.nodes.*.action"),
			[]string{"webhook.created", "webhook.tested", "webhook.secret_rotated", "webhook.updated", "webhook.resent", "webhook.deleted"})
		assert.NotRegexp(t, "hush|whsec_", log.Body+s.Log())
	})
}

func TestDeliveriesArePagedNewestFirstAcrossStatuses(t *testing.T) {
	apptest.Each(t, func(t *testing.T, s *apptest.Shop) {
		s.Clock.Freeze()
		h := addHook(t, s, "order.created")
		var ids []string
		for i, status := range []int{200, 500, 200} {
			h.Answer(webhooktest.Status(status, ""))
			ids = append(ids, changeHook(s, "sendTestWebhook", h.id, "delivery { id }").OK().String("result.delivery.id"))
			h.Await(i + 1)
		}
		apptest.Eventually(t, "two are delivered", func() bool {
			return h.deliveries(s, apptest.Vars{"status": "DELIVERED"}).Int("list.totalCount") == 2
		})
		assert.Equal(t, ids[1:2], h.deliveries(s, apptest.Vars{"status": "PENDING"}).Strings("list.nodes.*.id"))

		page := h.deliveries(s, apptest.Vars{"first": 2})
		assert.Equal(t, []string{ids[2], ids[1]}, page.Strings("list.nodes.*.id"))
		assert.True(t, page.Bool("list.pageInfo.hasNextPage"))
		page = h.deliveries(s, apptest.Vars{"first": 2, "after": page.String("list.pageInfo.endCursor")})
		assert.Equal(t, ids[:1], page.Strings("list.nodes.*.id"))
		assert.False(t, page.Bool("list.pageInfo.hasNextPage"))
	})
}

func TestABadReceiverIsRefusedWithTheFieldNamed(t *testing.T) {
	t.Parallel()
	s := apptest.Embedded(t)
	owner, url := s.As(domain.Owner), webhooktest.Start(t).URL
	for field, vars := range map[string]apptest.Vars{
		"url":      {"url": "/hooks", "events": []string{"order.created"}},
		"events":   {"url": url, "events": []string{}},
		"events.1": {"url": url, "events": []string{"order.created", "order.paid"}},
	} {
		problem := owner.Do(createWebhookMutation, vars).Problem()
		assert.Equal(t, domain.InvalidInput, problem.Code, field)
		assert.Equal(t, field, problem.Field)
	}

	good := apptest.Vars{"url": url, "events": []string{"order.created"}}
	assert.Equal(t, domain.Forbidden, s.As(domain.Manager).Do(createWebhookMutation, good).Code())
	for range 20 {
		owner.Must(createWebhookMutation, good)
	}
	assert.Equal(t, domain.InvalidState, owner.Do(createWebhookMutation, good).Code())
}
