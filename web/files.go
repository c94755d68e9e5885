package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/lpar/gzipped/v2"
)

// Cache-Control values. An asset's name holds a hash of its content; a page's does not.
const (
	cacheForever       = "public, max-age=31536000, immutable"
	cacheForADay       = "public, max-age=86400"
	cacheAndRevalidate = "no-cache"
)

// fileSet holds every file of the build by its path. Each is read and compressed once, when first asked for: to
// compress for each request would cost more than the rest of a visit.
type fileSet map[string]func() (file, error)

type file struct {
	// server chooses between the plain and the compressed form, at the path /content.
	server http.Handler
	etag   string
}

func newFileSet(build fs.FS) fileSet {
	files := fileSet{}
	// The callback returns no error, so neither does the walk.
	_ = fs.WalkDir(build, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = sync.OnceValues(func() (file, error) { return loadFile(build, name) })
		}
		return nil
	})
	return files
}

func loadFile(build fs.FS, name string) (file, error) {
	plain, err := fs.ReadFile(build, name)
	if err != nil {
		return file{}, err
	}
	return newFile(plain)
}

func newFile(plain []byte) (file, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(plain)
	forms := fstest.MapFS{"content": {Data: plain}}
	if err = errors.Join(err, packer.Close()); packed.Len() < len(plain) {
		forms["content.gz"] = &fstest.MapFile{Data: packed.Bytes()}
	}
	sum := sha256.Sum256(plain)
	return file{server: gzipped.FileServer(gzipped.FS(forms)), etag: fmt.Sprintf(`W/"%x"`, sum[:12])}, err
}

func (s fileSet) serve(w http.ResponseWriter, r *http.Request, name, cacheControl string) {
	load, ok := s[name]
	if !ok {
		// During a rolling upgrade another server may have it, so no cache may remember the miss.
		w.Header().Set("Cache-Control", "no-store")
		http.NotFound(w, r)
		return
	}
	f, err := load()
	if err != nil {
		http.Error(w, "cannot read "+name, http.StatusInternalServerError)
		return
	}
	f.serve(w, r, name, cacheControl)
}

func (f file) serve(w http.ResponseWriter, r *http.Request, name, cacheControl string) {
	h := w.Header()
	h.Set("Content-Type", contentType(name))
	h.Set("ETag", f.etag)
	h.Set("Cache-Control", cacheControl)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Vary", "Accept-Encoding")
	r = r.Clone(r.Context())
	r.URL.Path = "/content"
	r.Header.Set("Accept-Encoding", strings.ToLower(r.Header.Get("Accept-Encoding"))) // The library knows only lower case.
	f.server.ServeHTTP(w, r)
}

// contentType fixes the types that a browser is strict about. The mime package takes them from the host,
// and some Windows machines call JavaScript plain text.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
}
