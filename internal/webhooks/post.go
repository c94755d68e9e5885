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
)

const (
	// rotationOverlap is how long requests are signed with the previous secret too.
	rotationOverlap = 24 * time.Hour

	keptAnswerBytes = 1024
	// maxAnswerBytes is read for the sake of using the connection again. It bounds the headers too.
	maxAnswerBytes  = 64 << 10
	idleConnTimeout = 30 * time.Second
)

// answer is what came of one request.
type answer struct {
	// status is 0 if there was no answer, and text then says why.
	status int
	text   string
}

func (a answer) accepted() bool { return a.status >= 200 && a.status < 300 }

// newClient makes a client for one receiver. It uses no proxy, which would connect past the address rule.
func (s *Service) newClient() *http.Client {
	dialer := &net.Dialer{Timeout: s.timeout, Control: refusePrivate}
	if s.AllowPrivate {
		dialer.Control = nil
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			TLSHandshakeTimeout:    s.timeout,
			MaxIdleConnsPerHost:    maxRequests,
			IdleConnTimeout:        idleConnTimeout,
			MaxResponseHeaderBytes: maxAnswerBytes,
			DisableCompression:     true,
		},
	}
}

func (s *Service) post(ctx context.Context, client *http.Client, to *ent.Webhook, d *ent.Delivery) answer {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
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
	return answer{response.StatusCode, storable(string(body))}
}

func (s *Service) newRequest(ctx context.Context, to *ent.Webhook, d *ent.Delivery) (*http.Request, error) {
	secrets := []string{to.Secret}
	if to.PreviousSecret != nil && to.RotatedAt != nil && s.Clock.Now().Sub(*to.RotatedAt) < rotationOverlap {
		secrets = append(secrets, *to.PreviousSecret)
	}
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

func (s *Service) noAnswer(err error) answer {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if err = failure.Err; failure.Timeout() { // The whole error would repeat the URL.
			return answer{text: fmt.Sprintf("no answer within %s", s.timeout)}
		}
	}
	return answer{text: storable(err.Error())}
}

// storable cuts text short, and leaves out what a database refuses.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), keptAnswerBytes)], ""), "\x00", "")
}
