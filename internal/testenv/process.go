package testenv

import (
	"bytes"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// shownOutput is how much of a process's last output a failed test logs.
const shownOutput = 8 << 10

// A Process is a program that runs beside a test, with its output captured.
type Process struct {
	tb     testing.TB
	cmd    *exec.Cmd
	output lockedBuffer
	done   chan struct{}
	err    error // set before done is closed
}

// Start starts cmd. When the test ends, the process is killed if it still
// runs, and the end of its output is logged if the test failed.
func Start(tb testing.TB, cmd *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{tb: tb, cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	cmd.WaitDelay = time.Second // a surviving grandchild may hold the pipes open
	dieWithParent(cmd)
	if err := cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		p.err = cmd.Wait()
		close(p.done)
	}()
	tb.Cleanup(func() {
		p.Kill()
		if out := p.Output(); tb.Failed() {
			tb.Logf("output of %s:\n%s", cmd, out[max(0, len(out)-shownOutput):])
		}
	})
	return p
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output returns all that the process has written to either stream so far.
func (p *Process) Output() string { return p.output.String() }

// Running reports whether the process has not ended yet.
func (p *Process) Running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// WaitFor waits until the output contains text. It fails the test if the
// process ends first.
func (p *Process) WaitFor(text string) {
	p.tb.Helper()
	Eventually(p.tb, "the output "+text, func() bool {
		running := p.Running()
		found := strings.Contains(p.Output(), text)
		if !found && !running {
			p.tb.Fatalf("%s ended (%v) without printing %q", p.cmd.Path, p.err, text)
		}
		return found
	})
}

// Wait waits for the process to end, and returns nil if its status was 0.
func (p *Process) Wait() error {
	p.tb.Helper()
	Eventually(p.tb, p.cmd.Path+" to end", func() bool { return !p.Running() })
	return p.err
}

// Kill ends the process with SIGKILL and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // fails only if it has ended already
	<-p.done
}

// Terminate sends SIGTERM and returns the result of [Process.Wait].
func (p *Process) Terminate() error {
	p.tb.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Signal sends sig to the process, which must still run.
func (p *Process) Signal(sig syscall.Signal) {
	p.tb.Helper()
	if err := p.cmd.Process.Signal(sig); err != nil {
		p.tb.Fatalf("signal %s: %v", p.cmd.Path, err)
	}
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
