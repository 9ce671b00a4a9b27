package static

import (
	"regexp"
	"testing"
)

func TestEveryFileIsFoundAtItsPathWithAType(t *testing.T) {
	for name := range files {
		f, ok := Lookup(Path(name))
		if !ok || f.Path != Path(name) || f.ContentType == "" || len(f.Body) == 0 {
			t.Errorf("%s: found %v at %q, type %q, %d bytes", name, ok, f.Path, f.ContentType, len(f.Body))
		}
	}
}

func TestFingerprintFollowsContent(t *testing.T) {
	if a, b := fingerprint("a.css", []byte("x")), fingerprint("a.css", []byte("y")); a.Path == b.Path {
		t.Errorf("different contents share the path %s", a.Path)
	}
}

func TestStylesheetRefersOnlyToCurrentFiles(t *testing.T) {
	refs := regexp.MustCompile(`url\("?([^")]*)"?\)`).FindAllSubmatch(files["site.css"].Body, -1)
	if len(refs) == 0 {
		t.Fatal("the stylesheet refers to no font")
	}
	for _, ref := range refs {
		if f, _ := Lookup(string(ref[1])); f.Path != string(ref[1]) {
			t.Errorf("url(%s) is not a fingerprinted file", ref[1])
		}
	}
}

func TestLookupIgnoresFingerprintButNotName(t *testing.T) {
	if _, ok := Lookup("/static/site.0000000000.css"); !ok {
		t.Error("another version's address was not found")
	}
	for _, address := range []string{"/static/", "/static/../static.go", "/static/site.go"} {
		if _, ok := Lookup(address); ok {
			t.Errorf("%s was found", address)
		}
	}
}
