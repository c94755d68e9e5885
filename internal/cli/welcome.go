package cli

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	"doorbuster/internal/app"
)

// welcome prints the addresses to open. Some hold secrets, so they go to standard output and never to the log.
func (c *serveCmd) welcome(ctx context.Context, out io.Writer, server *app.App, address net.Addr) error {
	base := c.baseURL(address)
	text := fmt.Sprintf("\nDoorbuster is ready.\n\n  API         %s/graphql\n  Admin site  %[1]s/admin\n", base)

	token, expires, err := server.Auth.SetupToken(ctx)
	if err != nil {
		return fmt.Errorf("cannot make the link that creates the owner: %w", err)
	}
	if token != "" {
		text += fmt.Sprintf("\nCreate the owner's account. The link works once, until %s:\n\n  %s/admin/setup#token=%s\n",
			expires.Local().Format(time.DateTime+" MST"), base, token)
	}
	_, err = fmt.Fprintln(out, text)
	return err
}

func (c *serveCmd) baseURL(address net.Addr) string {
	if c.PublicURL != "" {
		return strings.TrimSuffix(c.PublicURL, "/")
	}
	scheme, host := "http://", address.String()
	if c.TLSCert != "" {
		scheme = "https://"
	}
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		host = net.JoinHostPort("localhost", strconv.Itoa(tcp.Port))
	}
	return scheme + host
}
