package game

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sauerworld/sauerworld/internal/testenv"
)

// SourceVariable names the folder that holds the game's engine/ and fpsgame/.
// Without it the source is looked for where .ci/gamesource puts it.
const SourceVariable = "SAUERWORLD_GAME_SOURCE"

// buildFlags trade speed, which no test needs, for a short build.
const buildFlags = "CXXFLAGS=-O0 -w"

// building keeps parallel tests from compiling the same program twice.
var building sync.Mutex

// The game's time limit is fixed at ten minutes, and a match at a raised speed is
// not rated. So the test server takes its limit from a variable, in milliseconds,
// and moves it up to just after the start, or to now, when a file appears. Another
// file adds 13 hours to its uptime.
const (
	limitVariable = "TIME_LIMIT"
	timeUpFile    = "timeup"
	ageFile       = "age"
)

var testEdits = map[string]string{
	"gamelimit = 10*60000;":                      `gamelimit = atoi(getenv("` + limitVariable + `"));`,
	"gamemillis += curtime;":                     `gamemillis += curtime; if(!remove("` + timeUpFile + `")) gamelimit = max(gamemillis + 100, 33000);`,
	"if(shouldcheckteamkills) checkteamkills();": `if(shouldcheckteamkills) checkteamkills(); if(!remove("` + ageFile + `")) totalsecs += 13*60*60;`,
}

// A variable takes out the hook that says whose message is being read, as a careless port would.
const (
	lacksHookVariable   = "LACKS_HOOK"
	messageHook         = "stats::message(ci, type);"
	optionalMessageHook = `if(!getenv("` + lacksHookVariable + `")) ` + messageHook
)

// patchedServer builds the server the way an operator does, from a copy of the
// source with [testEdits].
func patchedServer(tb testing.TB) string {
	tb.Helper()
	testenv.Program(tb, "patch")
	integration := filepath.Join(testenv.Root(tb), "integrations", "vanilla")
	source := sourceDir(tb)
	name := fmt.Sprintf("server-%s-%.4x", digest(tb, source, integration), sha256.Sum256(fmt.Append(nil, testEdits, optionalMessageHook)))
	return cached(tb, name, func(scratch string) string {
		built, copied := filepath.Join(scratch, "server"), copySource(tb, source, filepath.Join(scratch, "source"))
		for old, replacement := range testEdits {
			replaceOnce(tb, filepath.Join(copied, "fpsgame", "server.cpp"), old, replacement)
		}
		ours := copySource(tb, integration, filepath.Join(scratch, "integration"))
		replaceOnce(tb, filepath.Join(ours, "sauerworld.patch"), messageHook, optionalMessageHook)
		run(tb, []string{buildFlags}, filepath.Join(ours, "build.sh"), copied, built)
		return built
	})
}

// ReleaseBuilds returns the stock server and the patched one, both built with
// the game's own compiler flags, for [ServerConfig.Program].
func ReleaseBuilds(tb testing.TB) (stock, patched string) {
	tb.Helper()
	integration, source := filepath.Join(testenv.Root(tb), "integrations", "vanilla"), sourceDir(tb)
	stock = cached(tb, "release-"+digest(tb, source), func(scratch string) string {
		run(tb, nil, "make", "-j2", "-C", copySource(tb, source, scratch), "server")
		return filepath.Join(scratch, "sauer_server")
	})
	patched = cached(tb, "release-"+digest(tb, source, integration), func(scratch string) string {
		built := filepath.Join(scratch, "server")
		run(tb, nil, filepath.Join(integration, "build.sh"), source, built)
		return built
	})
	return stock, patched
}

func copySource(tb testing.TB, source, dir string) string {
	tb.Helper()
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		tb.Fatal(err)
	}
	return dir
}

func replaceOnce(tb testing.TB, path, old, replacement string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil || strings.Count(string(text), old) != 1 {
		tb.Fatalf("%s does not have %q exactly once: %v", path, old, err)
	}
	writeFile(tb, path, strings.Replace(string(text), old, replacement, 1))
}

func stockMaster(tb testing.TB) string {
	tb.Helper()
	source := sourceDir(tb)
	return cached(tb, "master-"+digest(tb, source), func(scratch string) string {
		// Debian links the system's ENet but left the bundled one as a prerequisite.
		run(tb, nil, "make", "-j2", "-C", copySource(tb, source, scratch), "--assume-old=libenet", "master", buildFlags)
		return filepath.Join(scratch, "sauer_master")
	})
}

func sourceDir(tb testing.TB) string {
	tb.Helper()
	testenv.Program(tb, "make")
	testenv.Program(tb, "g++")
	dir := os.Getenv(SourceVariable)
	if dir == "" {
		dir = filepath.Join(cacheDir(tb), "cube2")
	}
	if _, err := os.Stat(filepath.Join(dir, "fpsgame")); err != nil {
		testenv.Missing(tb, "this test needs the game's source: run .ci/gamesource or set %s", SourceVariable)
	}
	return dir
}

func cacheDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.UserCacheDir()
	if err != nil {
		tb.Fatal(err)
	}
	return mkdir(tb, filepath.Join(dir, "sauerworld"))
}

// cached returns the program of that name from the cache, first calling build,
// which returns the path of its product, if it is not there.
func cached(tb testing.TB, name string, build func(scratch string) string) string {
	tb.Helper()
	building.Lock()
	defer building.Unlock()
	path := filepath.Join(cacheDir(tb), name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	// Beside the result, so that the rename is atomic for other test processes.
	scratch, err := os.MkdirTemp(cacheDir(tb), "build") //nolint:usetesting // see above
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Rename(build(scratch), path); err != nil {
		tb.Fatal(err)
	}
	return path
}

// digest hashes the names and contents of all files under the folders.
func digest(tb testing.TB, dirs ...string) string {
	tb.Helper()
	hash := sha256.New()
	for _, dir := range dirs {
		files := os.DirFS(dir)
		err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := fs.ReadFile(files, path)
			hash.Write(fmt.Appendf(nil, "%s %x\n", path, sha256.Sum256(content)))
			return err
		})
		if err != nil {
			tb.Fatal(err)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func run(tb testing.TB, env []string, name string, args ...string) {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), name, args...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func mkdir(tb testing.TB, dir string) string {
	tb.Helper()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		tb.Fatal(err)
	}
	return dir
}
