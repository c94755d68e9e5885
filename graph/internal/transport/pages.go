package transport

import (
	"context"
	"net/http"

	"doorbuster/internal/platform/overload"
)

// Paced puts a route outside the API in the order of work, so that a flood of it cannot crowd out a sale.
func (s *Server) Paced(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if gate := s.Runner.Gate; gate.InRush() {
			if who, _ := s.Auth.Identify(r); !who.IsStaff() { // The route deals with bad credentials.
				gate.Charge(r.Context(), overload.Page, 1)
				w = pacedWriter{w, r.Context(), gate}
			}
		}
		next.ServeHTTP(w, r)
	}
}

// pacedWriter charges for bytes before it sends them.
type pacedWriter struct {
	http.ResponseWriter
	ctx  context.Context
	gate *overload.Gate
}

func (p pacedWriter) Write(body []byte) (int, error) {
	p.gate.Charge(p.ctx, overload.Page, overload.CostOfSending(len(body)))
	return p.ResponseWriter.Write(body)
}

// Unwrap is for http.ResponseController.
func (p pacedWriter) Unwrap() http.ResponseWriter { return p.ResponseWriter }
