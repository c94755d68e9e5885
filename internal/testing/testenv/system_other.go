//go:build !unix

package testenv

import (
	"errors"
	"os"
	"syscall"
)

func (program) attributes() *syscall.SysProcAttr { return nil }

func freeze(*os.Process) error { return errors.ErrUnsupported }

func thaw(*os.Process) error { return errors.ErrUnsupported }
