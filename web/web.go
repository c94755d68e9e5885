// Package web serves the admin site, the sale page and the playground from the build in dist.
package web

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed all:dist
var embedded embed.FS

// Options chooses the optional pages.
type Options struct {
	// Playground serves GraphiQL at /playground. When it is off, that path is not found.
	Playground bool
}

// Register adds the pages and their assets to mux, and redirects / to /admin.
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

	sale := page(files, "sale.html", cameraDenied)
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
	mux.Handle("GET /{$}", http.RedirectHandler("/admin", http.StatusFound))
}

func page(files fileSet, name, camera string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		setPageHeaders(w.Header(), r.Host, camera)
		files.serve(w, r, name, cacheAndRevalidate)
	}
}
