package testenv

import (
	"strings"
	"testing"
)

// MustHold ends the test unless text holds every part.
func MustHold(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Fatalf("want %q in:\n%s", part, text)
		}
	}
}

// MustLack ends the test if text holds any part.
func MustLack(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			tb.Fatalf("do not want %q in:\n%s", part, text)
		}
	}
}
