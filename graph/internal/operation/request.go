package operation

import (
	"context"
	"net/http"

	"doorbuster/internal/auth"
	"doorbuster/internal/domain/messages"
	"doorbuster/internal/platform/origin"
	"doorbuster/internal/platform/overload"
)

// Request is what operations and their resolvers may know of the HTTP request.
type Request struct {
	ID       string
	Identity auth.Identity
	HTTP     *http.Request
	Site     *origin.Site
	// CookieWriter is nil where no cookie may be set: in a stream, in a shared answer, and for another site's page.
	CookieWriter http.ResponseWriter
}

type requestKey struct{}

// WithRequest gives the context that a Runner's methods need.
func WithRequest(ctx context.Context, r *Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// RequestOf gives what WithRequest put in a context.
func RequestOf(ctx context.Context) *Request { return ctx.Value(requestKey{}).(*Request) }

// Header takes a name in its canonical spelling, which spares the crowd's requests from checking it.
func (r *Request) Header(name string) string {
	if values := r.HTTP.Header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// Say puts a message in the caller's language.
func (r *Request) Say(text messages.Text) string { return text.For(r.Header("Accept-Language")) }

// Class gives the place of some work in the order of work: the one given, unless the caller is staff.
func (r *Request) Class(public overload.Class) overload.Class {
	if r.Identity.IsStaff() {
		return overload.Staff
	}
	return public
}

// ReadClass is the class of the caller's queries.
func (r *Request) ReadClass() overload.Class {
	if r.Identity.IsBuyer() {
		return overload.BuyerRead
	}
	return r.Class(overload.Anonymous)
}
