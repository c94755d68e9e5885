package web

import (
	"bytes"
	"html/template"
	"io/fs"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"
)

// cachedHeads is how many pages are kept, compressed and ready to send.
const cachedHeads = 512

// Head is what a buyer's page says in its HTML, for link previews and for its script. Any field may be empty.
type Head struct {
	Title, Description, ShopName string
	// Picture is a whole address, as link previews need.
	Picture string
	Icon    string
	// Settings is JSON for the page's script.
	Settings string
	// HomePage says whether the shop has one.
	HomePage bool
}

var headTemplate = template.Must(template.New("").Parse(`<title>{{or .Title "Doorbuster"}}</title>
<link rel="icon" href="{{or .Icon "/favicon.svg"}}">
{{- with .Title}}
<meta property="og:type" content="website">
<meta property="og:title" content="{{.}}">{{end}}
{{- with .ShopName}}
<meta property="og:site_name" content="{{.}}">{{end}}
{{- with .Description}}
<meta name="description" content="{{.}}">
<meta property="og:description" content="{{.}}">{{end}}
{{- with .Picture}}
<meta property="og:image" content="{{.}}">
<meta name="twitter:card" content="summary_large_image">{{end}}
{{- with .Settings}}
<meta name="storefront" content="{{.}}">{{end}}`))

// headMark is the part of sale.html that a Head replaces.
var headMark = []byte("<title>Doorbuster</title>")

// storefront serves the buyers' app: sale.html with a Head in it.
type storefront struct {
	html     []byte
	describe func(r *http.Request, campaignID int64) Head
	pages    *lru.Cache[Head, file]
}

func newStorefront(build fs.FS, describe func(*http.Request, int64) Head) *storefront {
	s := &storefront{describe: describe}
	if describe == nil {
		s.describe = func(*http.Request, int64) Head { return Head{} }
	}
	s.html, _ = fs.ReadFile(build, "sale.html")   // Every build has it.
	s.pages, _ = lru.New[Head, file](cachedHeads) // Only a size below 1 fails.
	return s
}

// serveSale sends the page with a campaign's preview, or for 0 with the shop's.
func (s *storefront) serveSale(w http.ResponseWriter, r *http.Request, campaignID int64) {
	setPageHeaders(w.Header(), r.Host, cameraDenied)
	s.send(w, r, s.describe(r, campaignID))
}

func (s *storefront) serveHome(w http.ResponseWriter, r *http.Request) {
	if !s.describe(r, 0).HomePage {
		http.Redirect(w, r, "/admin", http.StatusFound)
		return
	}
	s.serveSale(w, r, 0)
}

// servePreview is for the editor's frame. That page draws what the editor hands it, and can do nothing.
func (s *storefront) servePreview(w http.ResponseWriter, r *http.Request) {
	setPageHeaders(w.Header(), r.Host, cameraDenied)
	allowOwnFrames(w.Header())
	s.send(w, r, s.describe(r, 0))
}

func (s *storefront) send(w http.ResponseWriter, r *http.Request, head Head) {
	page, ok := s.pages.Get(head)
	if !ok {
		var tags bytes.Buffer
		err := headTemplate.Execute(&tags, head)
		if err == nil {
			page, err = newFile(bytes.Replace(s.html, headMark, tags.Bytes(), 1))
		}
		if err != nil {
			http.Error(w, "cannot write the page", http.StatusInternalServerError)
			return
		}
		s.pages.Add(head, page)
	}
	page.serve(w, r, "sale.html", cacheAndRevalidate)
}
