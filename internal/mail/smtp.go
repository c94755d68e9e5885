package mail

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"doorbuster/internal/outbox"
)

const (
	statusOK = 250
	// firstPermanentStatus starts the answers that mean "do not try again".
	firstPermanentStatus = 500
)

var defaultPorts = map[string]string{"smtp": "587", "smtps": "465"}

// smtpServer sends through the shop's mail account. It keeps connections open, because providers limit logins.
type smtpServer struct {
	host, address string
	// tlsFirst is set for smtps, which starts with TLS instead of turning it on.
	tlsFirst bool
	tls      *tls.Config
	options  []gomail.Option
	idle     chan *connection
}

type connection struct {
	socket  net.Conn
	client  *gomail.Client
	session *smtp.Client
}

// newSMTPServer keeps the address out of its errors, since it holds a password.
func newSMTPServer(address string) (*smtpServer, error) {
	errForm := errors.New("--smtp-url must look like smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465; " +
		"in a password, write / as %2F, ? as %3F, # as %23, % as %25 and a space as %20")
	u, err := url.Parse(address)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" || len(u.Path) > 1 || u.RawQuery+u.Fragment != "" {
		return nil, errForm
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), defaultPorts[u.Scheme]), 10, 16)
	if err != nil || port == 0 {
		return nil, errForm
	}
	s := &smtpServer{
		host: u.Hostname(), tlsFirst: u.Scheme == "smtps", tls: &tls.Config{ServerName: u.Hostname()},
		address: net.JoinHostPort(u.Hostname(), fmt.Sprint(port)), idle: make(chan *connection, urgentWorkers+noticeWorkers),
	}
	s.options = []gomail.Option{
		gomail.WithTimeout(outbox.SendTimeout), gomail.WithTLSConfig(s.tls), gomail.WithoutRset(),
	}
	switch {
	case s.tlsFirst:
		s.options = append(s.options, gomail.WithSSL())
	case s.host == "localhost" || net.ParseIP(s.host).IsLoopback():
		// Plain text is allowed here, so a relay's self-made certificate must not be worse than having none.
		s.tls.InsecureSkipVerify = true
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.TLSOpportunistic))
	default:
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if u.User != nil {
		password, _ := u.User.Password()
		// The policies above already see to encryption.
		s.options = append(s.options, gomail.WithUsername(u.User.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc))
	}
	return s, nil
}

func (s *smtpServer) send(ctx context.Context, mail *Written) outbox.Result {
	msg, err := encode(mail)
	if err != nil {
		return outbox.Result{GiveUp: true, Text: err.Error()}
	}
	var c *connection
	select {
	case c = <-s.idle:
		err = s.sendOn(ctx, c, msg)
	default:
	}
	// Servers hang up on a connection that idles, and the library finds out before it has sent anything.
	if failed, ok := errors.AsType[*gomail.SendError](err); c == nil || ok && failed.Reason == gomail.ErrConnCheck {
		if c, err = s.connect(ctx); err == nil {
			err = s.sendOn(ctx, c, msg)
		}
	}
	if err != nil {
		return failure(ctx, err)
	}
	return outbox.Result{Accepted: true, Status: statusOK, Text: msg.ServerResponse()}
}

// connect opens the socket itself, because the library neither closes it after a failed greeting nor when ctx ends.
func (s *smtpServer) connect(ctx context.Context) (_ *connection, err error) {
	c, keep := &connection{}, func() bool { return true }
	dial := func(dialing context.Context, network, _ string) (_ net.Conn, err error) {
		if c.socket, err = new(net.Dialer).DialContext(dialing, network, s.address); err != nil {
			return nil, err
		}
		keep = context.AfterFunc(ctx, c.close)
		if s.tlsFirst {
			return tls.Client(c.socket, s.tls), nil
		}
		return c.socket, nil
	}
	if c.client, err = gomail.NewClient(s.host, append(slices.Clip(s.options), gomail.WithDialContextFunc(dial))...); err != nil {
		return nil, err
	}
	c.session, err = c.client.DialToSMTPClientWithContext(ctx)
	keep()
	if err != nil && c.socket != nil {
		c.close()
	}
	return c, err
}

// sendOn sends one mail, and then keeps the connection for the next or closes it.
func (s *smtpServer) sendOn(ctx context.Context, c *connection, msg *gomail.Msg) error {
	keep := context.AfterFunc(ctx, c.close)
	// The last deadline may have passed while it idled. If the socket is closed, sending says so.
	_ = c.session.UpdateDeadline(outbox.SendTimeout)
	err := c.client.SendWithSMTPClient(c.session, msg)
	if keep() && err == nil {
		s.idle <- c // There is room for one from each worker.
	} else {
		c.close()
	}
	return err
}

func (c *connection) close() { _ = c.socket.Close() }

// closeIdle is for when no worker is left.
func (s *smtpServer) closeIdle() {
	for range len(s.idle) {
		(<-s.idle).close()
	}
}

// failure gives up only on an address that is refused for good. Other refusals, such as of a password or past a daily
// quota, end when the owner or the next day puts them right.
func failure(ctx context.Context, err error) outbox.Result {
	result := outbox.Result{Text: err.Error()}
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok {
		result.Status = refusal.ErrorCode()
		aboutAddress := refusal.EnhancedStatusCode() == "" || strings.HasPrefix(refusal.EnhancedStatusCode(), "5.1.")
		result.GiveUp = refusal.Reason == gomail.ErrSMTPRcptTo && result.Status >= firstPermanentStatus && aboutAddress
	} else if answer, ok := errors.AsType[*textproto.Error](err); ok {
		result.Status = answer.Code
	}
	if result.Status == 0 && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		result.Text = fmt.Sprintf("the mail server did not finish within %s", outbox.SendTimeout)
	}
	return result
}

func encode(mail *Written) (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	msg.FromMailAddress(&mail.From)
	msg.ToMailAddress(&netmail.Address{Address: mail.To})
	if mail.ReplyTo != "" {
		msg.ReplyToMailAddress(&netmail.Address{Address: mail.ReplyTo})
	}
	msg.Subject(headerText(mail.Subject))
	msg.SetMessageIDWithValue(mail.ID + mail.From.Address[strings.LastIndex(mail.From.Address, "@"):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // So that nobody's holiday reply comes back.
	msg.SetBodyString(gomail.TypeTextPlain, mail.Text)
	msg.AddAlternativeString(gomail.TypeTextHTML, mail.HTML)
	if mail.QR == nil {
		return msg, nil
	}
	return msg, msg.EmbedReader(qrName, bytes.NewReader(mail.QR), gomail.WithFileContentID("<"+qrName+">"))
}

// headerText encodes text that looks encoded already, which the library would leave for the reader's program to decode.
func headerText(text string) string {
	if !strings.Contains(text, "=?") {
		return text
	}
	const wordChars = 10 // An encoded word may have 75 bytes.
	var words []string
	for chunk := range slices.Chunk([]rune(text), wordChars) {
		words = append(words, "=?UTF-8?b?"+base64.StdEncoding.EncodeToString([]byte(string(chunk)))+"?=")
	}
	return strings.Join(words, " ")
}
