package bwrap

import (
	"encoding/binary"
	"runtime"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
)

// forbidden are the system calls that reach past the namespaces, or open much of the kernel to no honest use.
var forbidden = []uint32{
	unix.SYS_SETNS, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_SYSLOG,
	unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD,
	unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD,
	unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD,
}

// absent are those whose work a filter cannot see. Programs fall back to older ones where the kernel lacks them.
var absent = []uint32{unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER}

// seccompFilter gives the filter as bubblewrap reads it.
func seccompFilter(how options) ([]byte, error) {
	if nativeABI == 0 {
		return nil, &Obstacle{
			Cause:   OtherSystem,
			Message: "remit's sandbox runs on amd64 and arm64, and this is " + runtime.GOARCH,
			Fix:     useDocker,
		}
	}
	program := []bpf.Instruction{
		// Another ABI has other numbers for the same calls.
		bpf.LoadAbsolute{Off: offsetABI, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: nativeABI, SkipTrue: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
		bpf.LoadAbsolute{Off: offsetCall, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpLessThan, Val: firstX32Call, SkipTrue: 1},
		fail(unix.ENOSYS),
	}
	for _, r := range refusals(how) {
		program = append(program, r.compile()...)
	}
	raw, err := bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}

func refusals(how options) []refusal {
	// Other families, such as AF_VSOCK, reach the host from any network namespace.
	otherFamily := noneOf(0, unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK)
	all := []refusal{
		{unix.SYS_UNSHARE, unix.EPERM, hasBit(0, unix.CLONE_NEWUSER)},
		{unix.SYS_CLONE, unix.EPERM, hasBit(0, unix.CLONE_NEWUSER)},
		// These type into a terminal, for whoever reads it next.
		{unix.SYS_IOCTL, unix.EPERM, equals(1, unix.TIOCSTI)},
		{unix.SYS_IOCTL, unix.EPERM, equals(1, unix.TIOCLINUX)},
		{unix.SYS_SOCKET, unix.EAFNOSUPPORT, otherFamily},
		{unix.SYS_SOCKETPAIR, unix.EAFNOSUPPORT, otherFamily},
	}
	for _, call := range forbidden {
		all = append(all, refusal{call, unix.EPERM, nil})
	}
	for _, call := range absent {
		all = append(all, refusal{call, unix.ENOSYS, nil})
	}
	if how.landlock < step.LandlockSockets {
		// One of a pair of datagram sockets can still send to any address.
		all = append(all,
			refusal{unix.SYS_SOCKET, unix.EACCES, equals(0, unix.AF_UNIX)},
			refusal{unix.SYS_SOCKETPAIR, unix.EACCES, noneOf(1, connectedKinds()...)},
		)
	}
	if how.root() {
		// On the host, such a file would make root of whoever runs it. A write clears the bit, so only these can set it.
		for call, mode := range modeArguments {
			all = append(all, refusal{call, unix.EPERM, hasBit(mode, unix.S_ISUID)})
		}
	}
	return all
}

func connectedKinds() (kinds []uint32) {
	for _, flags := range []uint32{0, unix.SOCK_CLOEXEC, unix.SOCK_NONBLOCK, unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK} {
		kinds = append(kinds, unix.SOCK_STREAM|flags, unix.SOCK_SEQPACKET|flags)
	}
	return kinds
}

// The places in the kernel's seccomp_data, and the bit that marks a call of the x32 ABI.
const (
	offsetCall      = 0
	offsetABI       = 4
	offsetArguments = 16

	firstX32Call = 0x40000000
)

// refusal fails a system call, if its condition holds.
type refusal struct {
	call  uint32
	errno unix.Errno
	when  condition
}

// condition skips the instruction after it, unless it holds. An empty one always holds.
type condition []bpf.Instruction

func (r refusal) compile() []bpf.Instruction {
	head := []bpf.Instruction{
		bpf.LoadAbsolute{Off: offsetCall, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: r.call, SkipFalse: uint8(len(r.when) + 1)},
	}
	return slices.Concat(head, r.when, []bpf.Instruction{fail(r.errno)})
}

func fail(errno unix.Errno) bpf.Instruction {
	return bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

// load takes an argument's lower half. The kernel ignores the upper half of all that are tested here, so a test of the
// whole would be passed by setting a bit there.
func load(argument uint32) bpf.Instruction {
	return bpf.LoadAbsolute{Off: offsetArguments + 8*argument, Size: 4}
}

func equals(argument, value uint32) condition {
	return condition{load(argument), bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipFalse: 1}}
}

func hasBit(argument, bit uint32) condition {
	return condition{load(argument), bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: bit, SkipFalse: 1}}
}

func noneOf(argument uint32, values ...uint32) condition {
	test := condition{load(argument)}
	for i, value := range values {
		test = append(test, bpf.JumpIf{Cond: bpf.JumpEqual, Val: value, SkipTrue: uint8(len(values) - i)})
	}
	return test
}
