package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

const scriptLine = "console.log('doorbuster');\n"

func sampleSite(opts Options) *http.ServeMux {
	mux := http.NewServeMux()
	register(mux, fstest.MapFS{
		"admin.html":      {Data: []byte("admin page")},
		"sale.html":       {Data: []byte("sale page")},
		"playground.html": {Data: []byte("playground page")},
		"favicon.svg":     {Data: []byte("<svg/>")},
		"assets/app-1.js": {Data: []byte(strings.Repeat(scriptLine, 100))},
	}, opts)
	return mux
}

// get takes headers as name, value, name, value.
func get(h http.Handler, target string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestRoutes(t *testing.T) {
	site := sampleSite(Options{Playground: true})
	for target, want := range map[string]string{
		"/admin":              "admin page",
		"/admin/campaigns/12": "admin page",
		"/sale/":              "sale page",
		"/sale/12":            "sale page",
		"/sale/12/":           "sale page",
		"/playground":         "playground page",
		"/favicon.ico":        "<svg/>",
		"/favicon.svg":        "<svg/>",
	} {
		if w := get(site, target); w.Code != http.StatusOK || w.Body.String() != want {
			t.Errorf("%s: got %d %q, want %q", target, w.Code, w.Body, want)
		}
	}
	for _, target := range []string{"/sale/12/x", "/assets/", "/assets/gone.js", "/assets/%2e%2e/admin.html", "/admin.html", "/x"} {
		if w := get(site, target); w.Code != http.StatusNotFound {
			t.Errorf("%s: got %d, want 404", target, w.Code)
		}
	}
	if w := get(site, "/"); w.Code != http.StatusFound || w.Header().Get("Location") != "/admin" {
		t.Errorf("/: got %d to %q, want a redirect to /admin", w.Code, w.Header().Get("Location"))
	}
}

func TestPlaygroundCanBeTurnedOff(t *testing.T) {
	if w := get(sampleSite(Options{}), "/playground"); w.Code != http.StatusNotFound {
		t.Errorf("got %d, want 404", w.Code)
	}
}

func TestPagesCarryStrictHeaders(t *testing.T) {
	site := sampleSite(Options{Playground: true})
	for target, camera := range map[string]string{"/admin/till": "camera=(self)", "/sale/1": "camera=()", "/playground": "camera=()"} {
		h := get(site, "http://shop.example:8080"+target).Header()
		for _, want := range [][2]string{
			{"Content-Security-Policy", "default-src 'none';"},
			{"Content-Security-Policy", "script-src 'self';"},
			{"Content-Security-Policy", "frame-ancestors 'none';"},
			{"Content-Security-Policy", "connect-src 'self' ws://shop.example:8080 wss://shop.example:8080"},
			{"Permissions-Policy", camera},
			{"Referrer-Policy", "same-origin"},
			{"X-Content-Type-Options", "nosniff"},
			{"Cache-Control", "no-cache"},
		} {
			if got := h.Get(want[0]); !strings.Contains(got, want[1]) {
				t.Errorf("%s: %s is %q, want %q in it", target, want[0], got, want[1])
			}
		}
	}
}

func TestHostHeaderCannotWidenThePolicy(t *testing.T) {
	for _, host := range []string{"*", "a;script-src", "a b", "a,b", "[::1]:8080", ""} {
		h := http.Header{}
		setPageHeaders(h, host, cameraDenied)
		if got := h.Get("Content-Security-Policy"); got != contentPolicy {
			t.Errorf("host %q: policy is %q", host, got)
		}
	}
}

func TestAssetsAreCompressedForThoseWhoAsk(t *testing.T) {
	site := sampleSite(Options{})
	for accept, compressed := range map[string]bool{"gzip": true, "br, GZIP;q=0.5": true, "": false, "br": false, "gzip;q=0": false} {
		w := get(site, "/assets/app-1.js", "Accept-Encoding", accept)
		if got := w.Header().Get("Content-Encoding") == "gzip"; got != compressed {
			t.Fatalf("Accept-Encoding %q: compressed is %t", accept, got)
		}
		var body io.Reader = w.Body
		if compressed {
			var err error
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := io.ReadAll(body); err != nil || string(got) != strings.Repeat(scriptLine, 100) {
			t.Errorf("Accept-Encoding %q: wrong body (%v)", accept, err)
		}
		if h := w.Header(); h.Get("Vary") != "Accept-Encoding" || !strings.HasPrefix(h.Get("Content-Type"), "text/javascript") {
			t.Errorf("Accept-Encoding %q: headers are %v", accept, h)
		}
	}
}

func TestCaching(t *testing.T) {
	site := sampleSite(Options{})
	if got := get(site, "/assets/app-1.js").Header().Get("Cache-Control"); !strings.Contains(got, "immutable") {
		t.Errorf("an asset has Cache-Control %q", got)
	}
	if got := get(site, "/assets/gone.js").Header().Get("Cache-Control"); got != "no-store" {
		t.Errorf("a missing asset has Cache-Control %q", got)
	}
	etag := get(site, "/sale/1").Header().Get("ETag")
	if w := get(site, "/sale/1", "If-None-Match", etag); w.Code != http.StatusNotModified {
		t.Errorf("an unchanged page: got %d, want 304", w.Code)
	}
	if w := get(site, "/admin", "If-None-Match", etag); w.Code != http.StatusOK {
		t.Errorf("another page with the same tag: got %d, want 200", w.Code)
	}
}
