package bwrap

import "golang.org/x/sys/unix"

const nativeABI = unix.AUDIT_ARCH_AARCH64

// modeArguments has the calls that change a file's mode, each with the place of that argument.
var modeArguments = map[uint32]uint32{unix.SYS_FCHMOD: 1, unix.SYS_FCHMODAT: 2, unix.SYS_FCHMODAT2: 2}
