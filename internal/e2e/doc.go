// Package e2e tests the built program from outside, over its real protocols:
// against the real game, a real browser and real databases, and under faults.
// It holds tests only; their harness is in internal/testenv.
package e2e
