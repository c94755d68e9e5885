package app_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/app"
	"doorbuster/internal/testing/apptest"
)

func TestTheAPIAndItsStreamsWorkOverTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewUnstartedServer(nil) // Of its certificate, and of a client that trusts it.
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "pair.pem")
	require.NoError(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

	plain := apptest.Embedded(t)
	sale, kim := plain.Sale(nil, nil), plain.Buyer("kim")
	secure := plain.Second(func(c *app.Config) { c.TLSCert, c.TLSKey = file, file })
	kim.URL, kim.HTTP = strings.Replace(secure.URL, "http:", "https:", 1), lender.Client()

	watch := `subscription { voucherChanged(id: ` + sale.VoucherID + `) { remaining } }`
	streams := []*apptest.Stream{kim.Subscribe(watch, nil), kim.SubscribeSSE(watch, nil)}
	kim.Buy(sale.VoucherID, "k").OK()
	for _, stream := range streams {
		stream.Until(func(event *apptest.Answer) bool { return event.Int("voucherChanged.remaining") == 9 })
		stream.Close()
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, kim.Do(strings.Repeat(" ", 2<<20), nil).Status)
}
