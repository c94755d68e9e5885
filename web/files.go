package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Cache-Control values. An asset's name holds a hash of its content; a page's does not.
const (
	cacheForever       = "public, max-age=31536000, immutable"
	cacheForADay       = "public, max-age=86400"
	cacheAndRevalidate = "no-cache"
)

// fileSet holds every file of the build by its path. Each is read and compressed once, when first asked for.
type fileSet map[string]func() (file, error)

type file struct {
	plain   []byte
	gzipped []byte // nil when compressing gains nothing
	hash    string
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
	var packed bytes.Buffer
	zw, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return file{}, err
	}
	if _, err := zw.Write(plain); err != nil {
		return file{}, err
	}
	if err := zw.Close(); err != nil {
		return file{}, err
	}
	sum := sha256.Sum256(plain)
	f := file{plain: plain, hash: hex.EncodeToString(sum[:12])}
	if packed.Len() < len(plain) {
		f.gzipped = packed.Bytes()
	}
	return f, nil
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

	h := w.Header()
	body, etag := f.plain, f.hash
	if f.gzipped != nil && acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body, etag = f.gzipped, f.hash+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	if kind := contentType(name); kind != "" {
		h.Set("Content-Type", kind)
	}
	h.Set("ETag", `"`+etag+`"`)
	h.Set("Cache-Control", cacheControl)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Add("Vary", "Accept-Encoding")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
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
	return ""
}

func acceptsGzip(header string) bool {
	for coding := range strings.SplitSeq(header, ",") {
		name, params, _ := strings.Cut(coding, ";")
		if !strings.EqualFold(strings.TrimSpace(name), "gzip") {
			continue
		}
		weight, weighted := strings.CutPrefix(strings.TrimSpace(params), "q=")
		q, err := strconv.ParseFloat(weight, 64)
		return !weighted || (err == nil && q > 0)
	}
	return false
}
