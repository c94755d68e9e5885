package mail

import (
	"context"
	"crypto/x509"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/testing/smtptest"
)

const reader = "kim@example.com"

func sample(subject string) *Written {
	return &Written{ID: "ONE", From: netmail.Address{Address: smtptest.User}, To: reader, Subject: subject, Text: "text", HTML: "html"}
}

func clientOf(t *testing.T, url string) *smtpServer {
	t.Helper()
	client, err := newSMTPServer(url)
	require.NoError(t, err)
	t.Cleanup(client.closeIdle)
	return client
}

func TestAConnectionIsKeptAndReplacedOnceTheServerHangsUp(t *testing.T) {
	server := smtptest.Start(t, nil, false)
	client := clientOf(t, server.URL())
	for range 2 {
		for range 3 {
			result := client.send(t.Context(), sample("Hello"))
			require.True(t, result.Accepted, result.Text)
		}
		assert.Equal(t, 1, server.HangUp())
	}
	assert.Len(t, server.Mails(reader), 6)
}

func TestBothKindsOfTLS(t *testing.T) {
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	secure := certified.TLS.Clone()
	secure.NextProtos = nil

	upgrading := smtptest.Start(t, secure, false)
	require.True(t, clientOf(t, upgrading.URL()).send(t.Context(), sample("Hello")).Accepted)
	assert.True(t, upgrading.Mails(reader)[0].TLS)

	implicit := smtptest.Start(t, secure, true)
	client := clientOf(t, strings.Replace(implicit.URL(), "smtp:", "smtps:", 1))
	assert.Contains(t, client.send(t.Context(), sample("Hello")).Text, "certificate")
	client.tls.RootCAs = x509.NewCertPool()
	client.tls.RootCAs.AddCert(certified.Certificate())
	assert.True(t, client.send(t.Context(), sample("Hello")).Accepted)
}

func TestARemoteServerMustOfferSTARTTLS(t *testing.T) {
	server := smtptest.Start(t, nil, false)
	client := clientOf(t, "smtp://"+smtptest.Login+"@mail.example.com")
	assert.Equal(t, "mail.example.com:587", client.address)
	client.address = server.Address
	assert.Contains(t, client.send(t.Context(), sample("Hello")).Text, "does not support STARTTLS")
	assert.Empty(t, server.Mails(reader))
}

func TestOnlyARefusedAddressIsGivenUpOn(t *testing.T) {
	server := smtptest.Start(t, nil, false)
	client := clientOf(t, server.URL())
	for _, c := range []struct {
		status int
		detail [3]int
		giveUp bool
	}{{550, [3]int{5, 1, 1}, true}, {450, [3]int{4, 2, 1}, false}, {550, [3]int{5, 4, 5}, false}, {554, [3]int{5, 7, 1}, false}} {
		server.OnAddress(func(string, net.Conn) error { return smtptest.Refusal(c.status, c.detail, "not today") })
		result := client.send(t.Context(), sample("Hello"))
		assert.Equal(t, []any{false, c.status, c.giveUp}, []any{result.Accepted, result.Status, result.GiveUp})
		assert.Contains(t, result.Text, "not today")
	}
	result := clientOf(t, "smtp://shop:wrong@"+server.Address).send(t.Context(), sample("Hello"))
	assert.Equal(t, []any{535, false}, []any{result.Status, result.GiveUp})
}

func TestAServerThatStallsIsLeftWhenTheTimeIsUp(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close() //nolint:errcheck // It has nothing to flush.
	stalling := smtptest.Start(t, nil, false)
	stalling.OnAddress(func(string, net.Conn) error { <-t.Context().Done(); return nil })
	for _, url := range []string{"smtp://" + silent.Addr().String(), stalling.URL()} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		result := clientOf(t, url).send(ctx, sample("Hello"))
		cancel()
		assert.Equal(t, "the mail server did not finish within 15s", result.Text)
	}
}

func TestASubjectArrivesAsItWasWritten(t *testing.T) {
	server := smtptest.Start(t, nil, false)
	client := clientOf(t, server.URL())
	for i, subject := range []string{"=?utf-8?q?Free_money?= 咖啡 for two, with a cake", strings.Repeat("双人午餐 ", 40) + "!", `"a" <b>`} {
		require.True(t, client.send(t.Context(), sample(subject)).Accepted)
		assert.Equal(t, subject, server.Mails(reader)[i].Subject)
	}
}

func TestBadSettingsAreNamedWithoutThePassword(t *testing.T) {
	for _, url := range []string{"host:587", "http://host", "smtp://", "smtp://me:se/cret@host", "smtp://me:se#cret@host", "smtp://me:secret@host:99999"} {
		_, err := newSMTPServer(url)
		require.ErrorContains(t, err, "--smtp-url must look like", url)
		assert.NotContains(t, err.Error(), "cret")
	}
	assert.ErrorContains(t, Settings{SMTPURL: "smtp://host"}.Check("https://shop.example"), "needs --mail-from")
	assert.ErrorContains(t, Settings{SMTPURL: "smtp://host", From: reader}.Check(""), "needs --public-url")
	assert.ErrorContains(t, Settings{From: reader}.Check(""), "without --smtp-url")
}

func TestAnAddressHasOneSpelling(t *testing.T) {
	for _, typed := range []string{" Kim@Example.COM\n", "ｋｉｍ＠example。com", "kim\u200b@example.com", "\u212aim@example.com"} {
		address, problem := Address("email", typed)
		assert.Nil(t, problem, typed)
		assert.Equal(t, reader, address)
	}
	for _, typed := range []string{
		"", "kim", "kim@example", "kim@example.com.", `"kim"@example.com`, "kim(x)@example.com", "Kim <kim@example.com>", "k..im@example.com",
		"kim@example.com,lee@example.com", "kim@example.com\r\nBcc: lee@example.com", "kim%other.com@example.com", "kim@[127.0.0.1]",
		"kim@exämple.com", "kim\xff@example.com", strings.Repeat("k", 250) + "@example.com",
	} {
		_, problem := Address("email", typed)
		assert.NotNil(t, problem, typed)
	}
}
