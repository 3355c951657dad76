package server

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"penstock/internal/digest"
)

//go:embed sign_in.html
var signInText string

var signInPage = template.Must(template.New("").Parse(signInText))

// pages is the built editor. Every address but an asset's gives its one page, which reads the address.
type pages struct {
	index  []byte
	assets map[string]asset
}

type asset struct {
	content []byte
	tag     string
}

func newPages(files fs.FS) (*pages, error) {
	index, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return nil, err
	}
	p := &pages{index: index, assets: map[string]asset{}}
	return p, fs.WalkDir(files, "assets", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		p.assets["/"+path] = asset{content, `"` + digest.Of(content) + `"`}
		return err
	})
}

func (p *pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch file, known := p.assets[r.URL.Path]; {
	case known:
		// Names are the same in every build, so the browser must ask whether its copy still holds.
		w.Header().Set("Cache-Control", "private, no-cache")
		w.Header().Set("ETag", file.tag)
		http.ServeContent(w, r, r.URL.Path, time.Time{}, bytes.NewReader(file.content))
	case strings.HasPrefix(r.URL.Path, "/assets/"):
		http.NotFound(w, r)
	default:
		page := bytes.ReplaceAll(p.index, []byte("{{nonce}}"), []byte(startPage(w)))
		_, _ = w.Write(page) // the caller has gone
	}
}

// startPage returns the nonce that lets this one page add styles, as the code editor does.
func startPage(w http.ResponseWriter) (nonce string) {
	nonce = rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", strings.Replace(policy, "style-src 'self'", "style-src 'self' 'nonce-"+nonce+"'", 1))
	return nonce
}

func askForToken(w http.ResponseWriter, wrong bool) {
	nonce := startPage(w)
	w.WriteHeader(http.StatusUnauthorized)
	_ = signInPage.Execute(w, map[string]any{"Nonce": nonce, "Wrong": wrong}) // the caller has gone
}
