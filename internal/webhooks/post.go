package webhooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"doorbuster/ent"
	"doorbuster/internal/outbox"
)

const (
	// maxAnswerBytes of an answer are read, so that its connection can be used again. It bounds the headers too.
	maxAnswerBytes  = 64 << 10
	idleConnTimeout = 30 * time.Second
)

// newClient makes a client for one receiver. It uses no proxy, which would connect past the address rule.
func (s *Service) newClient() *http.Client {
	dialer := &net.Dialer{Timeout: s.requestTimeout, Control: refusePrivate}
	if s.AllowPrivate {
		dialer.Control = nil
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			TLSHandshakeTimeout:    s.requestTimeout,
			MaxIdleConnsPerHost:    maxRequests,
			IdleConnTimeout:        idleConnTimeout,
			MaxResponseHeaderBytes: maxAnswerBytes,
			DisableCompression:     true,
		},
	}
}

func (s *Service) post(ctx context.Context, client *http.Client, to *ent.Webhook, d *ent.Delivery) outbox.Result {
	ctx, cancel := context.WithTimeout(ctx, s.requestTimeout)
	defer cancel()
	request, err := s.newRequest(ctx, to, d)
	if err != nil {
		return s.noAnswer(err)
	}
	response, err := client.Do(request)
	if err != nil {
		return s.noAnswer(err)
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	// The status alone decides, so a body that breaks off is kept as far as it came.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return outbox.Result{Accepted: isSuccess(response.StatusCode), Status: response.StatusCode, Text: string(body)}
}

func isSuccess(status int) bool { return status >= 200 && status < 300 }

func (s *Service) newRequest(ctx context.Context, to *ent.Webhook, d *ent.Delivery) (*http.Request, error) {
	secrets := signingSecrets(to, s.Clock.Now())
	sentAt := time.Now() // The receiver compares it with its own clock.
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return nil, err
		}
		if signatures[i], err = signer.Sign(d.MessageID, sentAt, []byte(d.Body)); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, strings.NewReader(d.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Doorbuster")
	request.Header.Set(standardwebhooks.HeaderWebhookID, d.MessageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(sentAt.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	// This is not sent. It lets net/http try again when the receiver has just closed an idle connection.
	request.Header["Idempotency-Key"] = nil
	return request, nil
}

func (s *Service) noAnswer(err error) outbox.Result {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // The whole error would repeat the URL.
		if failure.Timeout() {
			return outbox.Result{Text: fmt.Sprintf("no answer within %s", s.requestTimeout)}
		}
	}
	return outbox.Result{Text: err.Error()}
}
