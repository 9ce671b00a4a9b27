// Package static holds the portal's stylesheet, scripts, fonts and icons,
// embedded in the program.
//
// Each file is served under a name that includes a hash of its content, so
// browsers may keep it forever and still never show a stale one.
package static

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"iter"
	"path"
	"strings"
)

// Prefix is the path under which the files are served.
const Prefix = "/static/"

//go:embed files styles
var embedded embed.FS

// File is one embedded file, ready to be sent.
type File struct {
	Path        string // where it is served, fingerprint included
	ContentType string
	Body        []byte
}

// The types are listed here because the mime package's answers vary by machine.
var contentTypes = map[string]string{
	".css":   "text/css; charset=utf-8",
	".js":    "text/javascript; charset=utf-8",
	".png":   "image/png",
	".svg":   "image/svg+xml",
	".txt":   "text/plain; charset=utf-8",
	".woff2": "font/woff2",
}

// files maps a file's plain name to the file. It is never written after start-up.
var files = load()

// Path returns the address of the named file. The names are constants of the
// templates, so an unknown one is a programming error and panics.
func Path(name string) string {
	f, ok := files[name]
	if !ok {
		panic("static: no file named " + name)
	}
	return f.Path
}

// Lookup returns the file that an address names, whatever its fingerprint:
// while nodes are being upgraded, one may be asked for another's version.
// The address is current only if it equals the file's Path.
func Lookup(address string) (File, bool) {
	name := strings.TrimPrefix(address, Prefix)
	stem, _, _ := strings.Cut(name, ".")
	f, ok := files[stem+path.Ext(name)]
	return f, ok
}

// load reads the files, and joins the parts in styles, in the order of their
// names, into site.css. The stylesheet names files plainly and is given their
// addresses here, so its fingerprint changes with theirs.
func load() map[string]File {
	loaded := map[string]File{}
	var stylesheet []byte
	for _, body := range contents("styles") {
		stylesheet = append(stylesheet, body...)
	}
	for name, body := range contents("files") {
		f := fingerprint(name, body)
		loaded[name] = f
		stylesheet = bytes.ReplaceAll(stylesheet, []byte(`url("`+name+`")`), []byte(`url("`+f.Path+`")`))
	}
	loaded["site.css"] = fingerprint("site.css", stylesheet)
	return loaded
}

// contents yields the names and bodies in an embedded folder, which cannot fail to be read.
func contents(dir string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		entries, _ := embedded.ReadDir(dir)
		for _, entry := range entries {
			body, _ := embedded.ReadFile(path.Join(dir, entry.Name()))
			if !yield(entry.Name(), body) {
				return
			}
		}
	}
}

func fingerprint(name string, body []byte) File {
	ext := path.Ext(name)
	sum := sha256.Sum256(body)
	return File{
		Path:        fmt.Sprintf("%s%s.%x%s", Prefix, strings.TrimSuffix(name, ext), sum[:5], ext),
		ContentType: contentTypes[ext],
		Body:        body,
	}
}
