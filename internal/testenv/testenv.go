// Package testenv gives tests what lies outside their process: other
// programs, a MySQL server, free loopback ports and the sauerworld binary.
//
// A test that needs something the machine lacks is skipped, with the reason.
// When the variable CI is set it fails instead, so that a broken install step
// cannot turn a suite green.
package testenv

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should happen soon.
// It is generous because it only costs time when the test fails anyway.
const Patience = time.Minute

// LongVar names the variable that turns on the tests that take many minutes.
const LongVar = "SAUERWORLD_LONG"

// Missing ends a test that cannot run on this machine: it is skipped, or
// fails when CI is set. The message should say how to get what is missing.
func Missing(tb testing.TB, format string, args ...any) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf(format, args...)
	}
	tb.Skipf(format, args...)
}

// Program returns the path of the first of names that is installed. A name is
// a path or is looked up on PATH and in the folders where Debian keeps games
// and daemons. With none installed, the test ends as in [Missing].
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		for _, dir := range []string{"", "/usr/games/", "/usr/sbin/"} {
			if path, err := exec.LookPath(dir + name); err == nil {
				return path
			}
		}
	}
	Missing(tb, "this test needs one of these programs: %q", names)
	return ""
}

// Long skips the test unless [LongVar] is set, in CI as anywhere else.
func Long(tb testing.TB) {
	tb.Helper()
	if os.Getenv(LongVar) == "" {
		tb.Skipf("this test takes minutes: set %s=1 to run it", LongVar)
	}
}

// Eventually polls cond until it holds, and fails the test after [Patience].
// what completes the sentence "timed out waiting for …".
func Eventually(tb testing.TB, what string, cond func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !cond(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("timed out waiting for %s", what)
		}
	}
}
