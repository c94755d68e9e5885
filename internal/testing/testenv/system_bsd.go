//go:build unix && !linux

package testenv

import "syscall"

// Only Linux can do this. Elsewhere a test that crashes leaves its servers running.
func signalWhenOrphaned(*syscall.SysProcAttr, syscall.Signal) {}
