package integrations_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sauerworld/sauerworld/integrations"
	"github.com/sauerworld/sauerworld/internal/testenv"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestDocsHaveTheStepsOfThePortal(t *testing.T) {
	guide, overview := read(t, "../docs/operators.md"), read(t, "README.md")
	site := integrations.Site{PortalURL: "http://HOST:8080", Domain: "sauerworld", Host: "HOST", Port: 28787}
	for _, server := range integrations.Servers() {
		if (server.Patch == "") != (server.ID == "waiter") {
			t.Errorf("%s has a patch of %d bytes", server.ID, len(server.Patch))
		}
		for _, step := range server.Steps(site) {
			for line := range strings.Lines(step.Code) {
				if !strings.Contains(guide, "\n    "+strings.TrimSpace(line)+"\n") {
					t.Errorf("the guide lacks a line for %s: %s", server.ID, line)
				}
			}
		}
		if row := "(" + server.Repo + ") | `" + server.Revision + "`"; server.Repo != "" && !strings.Contains(overview, row) {
			t.Errorf("README.md lacks %s", row)
		}
	}
}

// expected returns the files that a diff changes, with only the lines that it expects in them.
func expected(diff string) map[string]string {
	files, path := map[string]string{}, ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(line, "--- a/"); ok {
			path = strings.TrimSpace(name)
		} else if line[0] == ' ' || line[0] == '-' {
			files[path] += line[1:]
		}
	}
	return files
}

// apply runs the guide's command on some files, and reports whether it changed anything.
func apply(t *testing.T, patch string, files map[string]string) (out string, changed bool) {
	t.Helper()
	dir := t.TempDir()
	for path, text := range files {
		path = filepath.Join(dir, path)
		if os.MkdirAll(filepath.Dir(path), 0o750) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "git"), "apply")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(patch)
	said, err := cmd.CombinedOutput()
	for path, text := range files {
		changed = changed || read(t, filepath.Join(dir, path)) != text
	}
	if changed != (err == nil) {
		t.Errorf("files changed: %v, and git ended with %v: %s", changed, err, said)
	}
	return string(said), changed
}

// The mods' sources are not here, so each patch is tried on its own context.
func TestAPatchThatDoesNotFitChangesNothing(t *testing.T) {
	// Each is only in context, which a patch with fuzz would ignore.
	context := regexp.MustCompile(`QUEUE_AI|addholdspawn|N_CDIS`)
	for _, server := range integrations.Servers() {
		if server.Patch == "" {
			continue
		}
		files := expected(read(t, server.ID+"/hooks.diff"))
		if out, changed := apply(t, server.Patch, files); !changed || out != "" {
			t.Errorf("the patch for %s does not fit its own context: %s", server.ID, out)
		}
		for path, text := range files {
			files[path] = context.ReplaceAllString(text, "RENAMED")
		}
		if out, changed := apply(t, server.Patch, files); changed || !strings.Contains(out, "patch does not apply") {
			t.Errorf("the patch for %s fits a changed source: %s", server.ID, out)
		}
	}
}
