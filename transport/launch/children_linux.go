package launch

import "syscall"

// dieWithParent ends even a frozen child, which cannot notice that its link has closed.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
