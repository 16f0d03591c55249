package web

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path"

	"review/cmd/internal/comments"
)

//go:embed static
var static embed.FS

// servePage names every script in the page, or the browser would learn of them
// one level of imports at a time.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request) error {
	// The change is read while the browser loads them. If that fails, it fails
	// again when the page asks, and is reported then.
	if repository, err := s.repository(r); err == nil {
		asked := selection(r)
		go func() { _, _ = s.snapshots.present(repository, asked) }()
	}
	page, pageErr := static.ReadFile("static/index.html")
	scripts, err := fs.Glob(static, "static/js/*.js")
	if err := errors.Join(pageErr, err); err != nil {
		return err
	}
	var links []byte
	for _, script := range scripts {
		links = fmt.Appendf(links, `<link rel="modulepreload" href="%s">`, script)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, err = w.Write(bytes.Replace(page, []byte("<!-- modulepreload -->"), links, 1))
	return err
}

func serveStatic(w http.ResponseWriter, r *http.Request) error {
	name := "static/" + r.PathValue("path")
	// Not the mime package: it believes the Windows registry, which often has
	// scripts as plain text.
	kind := map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}[path.Ext(name)]
	data, err := static.ReadFile(name)
	if err != nil || kind == "" {
		return comments.NotFound("there is no %s", name)
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, err = w.Write(data)
	return err
}
