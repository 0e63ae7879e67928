package bwrap

import (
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

func callRules(how options) []callRule {
	// Other families, such as AF_VSOCK, reach the host from any network namespace.
	otherFamily := noneOf(0, unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK)
	all := []callRule{
		{unix.SYS_UNSHARE, failWith(unix.EPERM), hasBit(0, unix.CLONE_NEWUSER)},
		{unix.SYS_CLONE, failWith(unix.EPERM), hasBit(0, unix.CLONE_NEWUSER)},
		// These type into a terminal, for whoever reads it next.
		{unix.SYS_IOCTL, failWith(unix.EPERM), equals(1, unix.TIOCSTI)},
		{unix.SYS_IOCTL, failWith(unix.EPERM), equals(1, unix.TIOCLINUX)},
		{unix.SYS_SOCKET, failWith(unix.EAFNOSUPPORT), otherFamily},
		{unix.SYS_SOCKETPAIR, failWith(unix.EAFNOSUPPORT), otherFamily},
	}
	for _, call := range forbidden {
		all = append(all, callRule{call, failWith(unix.EPERM), nil})
	}
	for _, call := range absent {
		all = append(all, callRule{call, failWith(unix.ENOSYS), nil})
	}
	if how.landlock < step.LandlockSockets {
		// A datagram socket, even one of a pair, can send to any address without a connect.
		unconnected := both(equals(0, unix.AF_UNIX), noneOf(1, connectedKinds()...))
		all = append(all,
			callRule{unix.SYS_SOCKET, failWith(unix.EACCES), unconnected},
			callRule{unix.SYS_SOCKETPAIR, failWith(unix.EACCES), unconnected},
		)
	}
	if how.root() {
		// On the host, such a file would make root of whoever runs it. A write clears the bit, so only these can set it.
		for call, mode := range modeArguments {
			all = append(all, callRule{call, failWith(unix.EPERM), hasBit(mode, unix.S_ISUID)})
		}
	}
	return all
}

// socketFilters are for the step to add, since it answers one of them.
func socketFilters(layout *Layout, how options) (sockets step.Sockets, err error) {
	if how.landlock >= step.LandlockSockets {
		return sockets, nil
	}
	sockets.OwnNetwork = !layout.Network()
	isUnix := equals(0, unix.AF_UNIX)
	sockets.Asking, err = assemble([]callRule{
		{unix.SYS_SOCKET, unix.SECCOMP_RET_USER_NOTIF, isUnix},
		{unix.SYS_LISTEN, unix.SECCOMP_RET_USER_NOTIF, nil},
		{unix.SYS_CONNECT, unix.SECCOMP_RET_USER_NOTIF, nil},
		// A program that closed its memory to the step could not connect at all, so this only seems to work.
		{unix.SYS_PRCTL, failWith(0), both(equals(0, unix.PR_SET_DUMPABLE), equals(1, 0))},
	})
	if err == nil {
		sockets.Refusing, err = assemble([]callRule{{unix.SYS_SOCKET, failWith(unix.EACCES), isUnix}})
	}
	return sockets, err
}

func connectedKinds() (kinds []uint32) {
	for _, flags := range []uint32{0, unix.SOCK_CLOEXEC, unix.SOCK_NONBLOCK, unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK} {
		kinds = append(kinds, unix.SOCK_STREAM|flags, unix.SOCK_SEQPACKET|flags)
	}
	return kinds
}
