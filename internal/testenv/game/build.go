package game

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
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

// patchedServer builds the server the way an operator does.
func patchedServer(t testing.TB) string {
	t.Helper()
	testenv.Program(t, "patch")
	integration := filepath.Join(testenv.Root(t), "integrations", "vanilla")
	source := sourceDir(t)
	return cached(t, "server-"+digest(t, source, integration), func(scratch string) string {
		built := filepath.Join(scratch, "server")
		run(t, filepath.Join(integration, "build.sh"), source, built)
		return built
	})
}

func stockMaster(t testing.TB) string {
	t.Helper()
	source := sourceDir(t)
	return cached(t, "master-"+digest(t, source), func(scratch string) string {
		if err := os.CopyFS(scratch, os.DirFS(source)); err != nil {
			t.Fatal(err)
		}
		// Debian links the system's ENet but left the bundled one as a prerequisite.
		run(t, "make", "-j2", "-C", scratch, "--assume-old=libenet", "master", buildFlags)
		return filepath.Join(scratch, "sauer_master")
	})
}

func sourceDir(t testing.TB) string {
	t.Helper()
	testenv.Program(t, "make")
	testenv.Program(t, "g++")
	dir := os.Getenv(SourceVariable)
	if dir == "" {
		dir = filepath.Join(cacheDir(t), "cube2")
	}
	if _, err := os.Stat(filepath.Join(dir, "fpsgame")); err != nil {
		testenv.Missing(t, "this test needs the game's source: run .ci/gamesource or set %s", SourceVariable)
	}
	return dir
}

func cacheDir(t testing.TB) string {
	t.Helper()
	dir, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return mkdir(t, filepath.Join(dir, "sauerworld"))
}

// cached returns the program of that name from the cache, first calling build,
// which returns the path of its product, if it is not there.
func cached(t testing.TB, name string, build func(scratch string) string) string {
	t.Helper()
	building.Lock()
	defer building.Unlock()
	path := filepath.Join(cacheDir(t), name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	// Beside the result, so that the rename is atomic for other test processes.
	scratch, err := os.MkdirTemp(cacheDir(t), "build") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.Rename(build(scratch), path); err != nil {
		t.Fatal(err)
	}
	return path
}

// digest hashes the names and contents of all files under the folders.
func digest(t testing.TB, dirs ...string) string {
	t.Helper()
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
			t.Fatal(err)
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func run(t testing.TB, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env = append(os.Environ(), buildFlags)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func mkdir(t testing.TB, dir string) string {
	t.Helper()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	return dir
}
