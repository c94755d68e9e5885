//go:build unix

package testenv

import (
	"os"
	"syscall"
)

func (p program) attributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{}
	signalWhenOrphaned(attributes, p.orphanSignal)
	if p.as != nil {
		attributes.Credential = &syscall.Credential{Uid: p.as.uid, Gid: p.as.gid}
	}
	return attributes
}

func freeze(process *os.Process) error { return process.Signal(syscall.SIGSTOP) }

func thaw(process *os.Process) error { return process.Signal(syscall.SIGCONT) }
