package testenv

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a test binary that times out or panics, and so runs no
// cleanup, from leaving its servers behind.
func dieWithParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
