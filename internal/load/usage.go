package load

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// usage is what a process has used so far.
type usage struct {
	cpu time.Duration // of all threads, in user and kernel mode
	rss int64         // bytes
}

// clockTick is the unit of times in /proc, which is part of Linux's interface.
const clockTick = 10 * time.Millisecond

func readUsage(pid int) (usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return usage{}, fmt.Errorf("cannot watch process %d: %w", pid, err)
	}
	return parseStat(stat)
}

// parseStat reads fields of /proc/PID/stat by their numbers in proc(5). The
// second is the program's name in brackets, and may hold anything.
func parseStat(stat []byte) (usage, error) {
	const firstAfterName, userTime, systemTime, residentPages = 3, 14, 15, 24
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= residentPages-firstAfterName {
		return usage{}, errors.New("the process's stat file is cut short")
	}
	var errs error
	field := func(number int) int64 {
		n, err := strconv.ParseInt(fields[number-firstAfterName], 10, 64)
		errs = errors.Join(errs, err)
		return n
	}
	u := usage{
		cpu: time.Duration(field(userTime)+field(systemTime)) * clockTick,
		rss: field(residentPages) * int64(os.Getpagesize()),
	}
	return u, errs
}

// descriptorLimit returns how many files this process may have open.
func descriptorLimit() (int, error) {
	limits, err := os.ReadFile("/proc/self/limits")
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(limits, []byte("Max open files"))
	var soft int
	if _, err := fmt.Sscan(string(rest), &soft); err != nil {
		return 0, fmt.Errorf("reading the limit on open files: %w", err)
	}
	return soft, nil
}
