package exports

import (
	"encoding/json"
	"errors"
	"net/http"

	"doorbuster/internal/domain"
	"doorbuster/internal/store/database"
)

// fail answers an export's error with the status that suits it.
func (s *Service) fail(w http.ResponseWriter, r *http.Request, err error) {
	err = database.Explain(err)
	problems, many := errors.AsType[domain.Problems](err)
	if !many {
		problem, coded := errors.AsType[*domain.Error](err)
		if !coded {
			problem = domain.NewError(domain.Internal, "exports.failed")
		}
		problems = domain.Problems{problem}
	}
	status := http.StatusInternalServerError
	switch problems[0].Code {
	case domain.InvalidInput:
		status = http.StatusBadRequest
	case domain.Unauthenticated:
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", "Bearer")
	case domain.Forbidden:
		status = http.StatusForbidden
	case domain.NotFound:
		status = http.StatusNotFound
	case domain.InvalidState:
		status = http.StatusConflict
	case domain.Busy, domain.RateLimited:
		status = http.StatusTooManyRequests
		w.Header().Set("Retry-After", "60")
	case domain.Unavailable:
		status = http.StatusServiceUnavailable
	}
	if status >= http.StatusInternalServerError && r.Context().Err() == nil {
		s.Log.Error("export failed", "path", r.URL.Path, "error", err) // The query may hold a buyer's ID.
	}
	refuse(w, r, status, problems...)
}

// refuse answers in the shape of the API's top-level errors.
func refuse(w http.ResponseWriter, r *http.Request, status int, problems ...*domain.Error) {
	list := make([]map[string]any, len(problems))
	for i, problem := range problems {
		extensions := map[string]any{"code": problem.Code}
		if len(problem.Field) > 0 {
			extensions["field"] = problem.Field
		}
		list[i] = map[string]any{"message": problem.Text.For(r.Header.Get("Accept-Language")), "extensions": extensions}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": list}) // The client has gone.
}
