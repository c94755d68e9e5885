// Package web serves the admin site, the sale page and the playground from the build in dist.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"strconv"
)

//go:embed all:dist
var embedded embed.FS

// Options chooses the optional pages.
type Options struct {
	// Playground serves GraphiQL at /playground. When it is off, that path is not found.
	Playground bool
	// Describe, if set, gives the Head of a campaign's page, or for 0 that of the shop's other pages.
	Describe func(r *http.Request, campaignID int64) Head
}

// Register adds the pages and their assets to mux. Unless the shop has a home page, / redirects to /admin.
func Register(mux *http.ServeMux, opts Options) {
	// Sub fails only on an invalid path, and this one is constant.
	build, _ := fs.Sub(embedded, "dist")
	register(mux, build, opts)
}

func register(mux *http.ServeMux, build fs.FS, opts Options) {
	files := newFileSet(build)

	admin := page(files, "admin.html", cameraAllowed)
	mux.Handle("GET /admin", admin)
	mux.Handle("GET /admin/", admin)

	site := newStorefront(build, opts.Describe)
	sale := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("campaign"), 10, 64) // What is not an ID names no campaign.
		site.serveSale(w, r, id)
	})
	mux.HandleFunc("GET /{$}", site.serveHome)
	mux.HandleFunc("GET /preview", site.servePreview)
	mux.Handle("GET /vouchers", sale)
	mux.HandleFunc("GET /vouchers-worker.js", func(w http.ResponseWriter, r *http.Request) {
		files.serve(w, r, "vouchers-worker.js", cacheAndRevalidate)
	})
	// Without a campaign, the page says in the visitor's language that the link is cut short.
	mux.Handle("GET /sale/{$}", sale)
	mux.Handle("GET /sale/{campaign}", sale)
	mux.Handle("GET /sale/{campaign}/{$}", sale)

	if opts.Playground {
		mux.Handle("GET /playground", page(files, "playground.html", cameraDenied))
	}

	mux.HandleFunc("GET /assets/{name...}", func(w http.ResponseWriter, r *http.Request) {
		files.serve(w, r, "assets/"+r.PathValue("name"), cacheForever)
	})
	// Browsers ask for /favicon.ico unprompted, and go by the content type.
	for _, path := range []string{"/favicon.svg", "/favicon.ico"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			files.serve(w, r, "favicon.svg", cacheForADay)
		})
	}
}

func page(files fileSet, name, camera string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		setPageHeaders(w.Header(), r.Host, camera)
		files.serve(w, r, name, cacheAndRevalidate)
	}
}
