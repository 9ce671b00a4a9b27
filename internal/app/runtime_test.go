package app

import "testing"

func TestALargerHeapGetsLessRoomToGrow(t *testing.T) {
	for mebibytes, want := range map[uint64]int{0: 200, 16: 200, 64: 100, 128: 50, 256: 30, 8192: 30} {
		if got := gcPercent(mebibytes << 20); got != want {
			t.Errorf("%d MiB in use may grow by %d %%, want %d", mebibytes, got, want)
		}
	}
}
