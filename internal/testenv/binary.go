package testenv

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/sauerworld/sauerworld"

// buildDir holds the binary for the length of a test run. Main owns it.
var buildDir string

// Main runs a package's tests, more at once than -parallel's default, and then removes the binary that they built.
// A package that uses [Binary], [Run] or [Serve] calls it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "sauerworld-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	buildDir = dir
	// These tests mostly wait for the game's clock or a timeout, so one for each core would only add up their minutes.
	if err := flag.Set("test.parallel", strconv.Itoa(5*runtime.NumCPU())); err != nil {
		panic(err)
	}
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	if buildDir == "" {
		return "", errors.New("TestMain must call testenv.Main")
	}
	path := filepath.Join(buildDir, "sauerworld")
	// With the tests' own settings, the packages that were compiled for them are used again.
	if out, err := exec.Command("go", "build", "-o", path, module).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// Binary returns the path of the sauerworld program, built once per test run.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := build()
	if err != nil {
		tb.Fatalf("build sauerworld: %v", err)
	}
	return path
}

// Root returns the folder that holds the module's go.mod.
func Root(tb testing.TB) string {
	tb.Helper()
	out, err := exec.CommandContext(tb.Context(), "go", "env", "GOMOD").Output()
	if err != nil {
		tb.Fatalf("go env GOMOD: %v", err)
	}
	return filepath.Dir(strings.TrimSpace(string(out)))
}

// Command prepares a run of the program with args in a new, empty folder.
// The developer's own SAUERWORLD_* settings are hidden from it, and whatever
// it is told to do, it cannot reach the public gauth master.
func Command(tb testing.TB, args ...string) *exec.Cmd {
	tb.Helper()
	return command(tb, append([]string{Binary(tb)}, args...))
}

func command(tb testing.TB, argv []string) *exec.Cmd {
	tb.Helper()
	// The test's own context ends before cleanups run, and those may still need the process.
	cmd := exec.CommandContext(context.WithoutCancel(tb.Context()), argv[0], argv[1:]...)
	cmd.Dir = tb.TempDir()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SAUERWORLD_") })
	cmd.Env = append(cmd.Env, "SAUERWORLD_GAUTH_MASTER="+FreeAddr(tb), "TMPDIR="+tb.TempDir()) // a killed demo cannot clean up
	return cmd
}

// Try runs the program with args to its end. It returns the output of both
// streams, and an error unless the exit status was 0.
func Try(tb testing.TB, args ...string) (string, error) {
	tb.Helper()
	out, err := Command(tb, args...).CombinedOutput()
	return string(out), err
}

// Run is [Try] for a command that must succeed.
func Run(tb testing.TB, args ...string) string {
	tb.Helper()
	out, err := Try(tb, args...)
	if err != nil {
		tb.Fatalf("sauerworld %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}
