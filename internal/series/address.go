package series

import (
	"net/http"
	"strconv"
)

// Address serves /s/{slug}: it leads to the sale page of the series' current campaign. When there is none, site's
// sale page is shown in place, and says so in the visitor's language.
func (s *Service) Address(site http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusNotFound
		series, err := s.BySlug(r.PathValue("slug"))
		if series != nil {
			status = http.StatusOK
			current, failure := s.Current(series.ID)
			if err = failure; current != nil {
				target := "/sale/" + strconv.FormatInt(current.ID, 10)
				if r.URL.RawQuery != "" {
					target += "?" + r.URL.RawQuery
				}
				// A cache may spare the server a crowd, but nobody may keep a wave's address for longer.
				w.Header().Set("Cache-Control", "public, max-age=1")
				http.Redirect(w, r, target, http.StatusFound)
				return
			}
		}
		if err != nil {
			status = http.StatusServiceUnavailable // The page keeps trying.
		}
		page := r.Clone(r.Context())
		page.URL.Path, page.URL.RawPath = "/sale/", ""
		page.Header = http.Header{"Accept-Encoding": r.Header.Values("Accept-Encoding")}
		site.ServeHTTP(withStatus{w, status}, page)
	}
}

// withStatus sends a page under another status than 200.
type withStatus struct {
	http.ResponseWriter
	status int
}

func (w withStatus) WriteHeader(status int) {
	if status == http.StatusOK {
		status = w.status
	}
	w.ResponseWriter.WriteHeader(status)
}
