package bwrap

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

const ownSocket = input.SandboxHome + "/own"

func TestSandboxReachesNoUnixSocketOfTheHost(t *testing.T) {
	t.Parallel()
	onKernels(t, step.LandlockSockets-1, func(t *testing.T, b bench) {
		b.network = true
		for _, name := range []string{b.readable + "/s", b.writable + "/s", "@" + b.outside} {
			stream := sure(net.Listen("unix", name))(t)
			defer stream.Close()
			datagrams := sure(net.ListenPacket("unixgram", name+"d"))(t)
			defer datagrams.Close()
			succeed(t, attempts["dial"]([]string{"unix", name}))
			succeed(t, attempts["send-from-pair"]([]string{fmt.Sprint(unix.SOCK_RAW), name + "d"}))

			refused := "EACCES"
			if name[0] == '@' && b.how.landlock >= step.LandlockSockets {
				refused = "EPERM"
			}
			b.attempt(t, refused, "dial", "unix", name)
			if name[0] != '@' {
				link := "/to-" + filepath.Base(filepath.Dir(name))
				succeed(t, os.Symlink(name, b.home+link))
				b.attempt(t, refused, "dial", "unix", input.SandboxHome+link)
			}
			b.attempt(t, refused, "dial", "unixgram", name+"d")
			b.attempt(t, refused, "send-from-pair", unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, name+"d")
			b.attempt(t, refused, "send-from-pair", unix.SOCK_RAW, name+"d")
		}
		b.attempt(t, "ok", "syscall", unix.SYS_SOCKETPAIR, unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0, "buffer")
		own := "EACCES"
		if b.how.landlock >= step.LandlockSockets {
			own = "ok"
		}
		b.attempt(t, own, "serve-and-dial", "unix", "own")
		b.attempt(t, own, "serve-and-dial", "unix", "@"+b.writable)
		b.prints(t, works("mkdir a b && touch a/f && ln a/f b/g && mv a b/"), "yes")
	})
}

func TestSandboxNetwork(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	listener := sure(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	b.attempt(t, "ECONNREFUSED", "dial", "tcp", listener.Addr())
	b.attempt(t, "ok", "serve-and-dial", "tcp", "127.0.0.1:0")
	b.network = true
	b.attempt(t, "ok", "dial", "tcp", listener.Addr())
}

func TestSandboxHasUnixSocketsOfItsOwn(t *testing.T) {
	t.Parallel()
	onKernels(t, 0, func(t *testing.T, b bench) {
		b.attempt(t, "ok", "serve-and-dial", "unix", ownSocket)
		b.attempt(t, "ok", "serve-and-dial", "unixpacket", ownSocket)
		b.attempt(t, "ok", "serve-and-dial", "unix", "@own")
		b.attempt(t, "ENOENT", "dial", "unix", ownSocket)
		b.attempt(t, "ok", "undumpable", "unix", ownSocket)
		for _, name := range []string{"own", "/proc/self/cwd/own"} {
			b.prints(t, "cd "+input.SandboxHome+"; "+stepPattern+" attempt serve-and-dial unix "+name, "ok")
		}
	})
}

// The test stands for another command of the session, which could hand over a file of a grant that it then loses.
func TestSandboxReachesNoOtherListenerInItsOwnFolders(t *testing.T) {
	t.Parallel()
	b := withoutLandlock(t)
	other := sure(net.Listen("unix", b.home+"/other"))(t)
	defer other.Close()
	b.attempt(t, "ECONNREFUSED", "dial", "unix", input.SandboxHome+"/other")
	b.attempt(t, "ok", "listen-after-rename", ownSocket+"1", ownSocket+"1")
	b.attempt(t, "ECONNREFUSED", "listen-after-rename", input.SandboxHome+"/other", ownSocket+"2")
}

func TestSandboxAcceptsOnlyItsOwnConnections(t *testing.T) {
	t.Parallel()
	withoutLandlock(t).attempt(t, "ok", "accept-once", ownSocket)
}

func TestSandboxCannotSwapAnAddress(t *testing.T) {
	t.Parallel()
	onKernels(t, 0, func(t *testing.T, b bench) {
		host := sure(net.ListenUnix("unix", &net.UnixAddr{Name: b.readable + "/s"}))(t)
		defer host.Close()
		b.attempt(t, "ok", "swap-address", ownSocket, host.Addr())
		succeed(t, host.SetDeadline(time.Now().Add(50*time.Millisecond)))
		if _, err := host.Accept(); err == nil {
			t.Error("the host's socket was reached")
		}
	})
}

func TestSandboxConnectsAfterItsFirstThreadHasEnded(t *testing.T) {
	t.Parallel()
	first, err := unix.PidfdOpen(os.Getpid(), unix.PIDFD_THREAD)
	if err != nil {
		t.Skip("this kernel names no single thread:", err)
	}
	defer unix.Close(first)
	b := withoutLandlock(t)
	b.attempt(t, "ok", afterFirstThread, "serve-and-dial", "unix", ownSocket)
	b.attempt(t, "ok", afterFirstThread, "serve-and-dial", "tcp", "127.0.0.1:0")
}

func TestSandboxConnectsAmidSignals(t *testing.T) {
	t.Parallel()
	withoutLandlock(t).attempt(t, "ok", "dial-amid-signals", ownSocket)
}

// Nobody may look into a program that cannot be read, which stands for a system that allows no looking at all.
func TestSandboxWhoseStepIsBlindHasOnlyItsNetwork(t *testing.T) {
	t.Parallel()
	b := withoutLandlock(t)
	script := "cp -f " + stepPattern + " first; chmod %s first; ./first attempt serve-and-dial tcp 127.0.0.1:0; " +
		stepPattern + " attempt serve-and-dial unix " + ownSocket
	b.prints(t, fmt.Sprintf(script, "555"), "okok")
	b.prints(t, fmt.Sprintf(script, "111"), "okEACCES")
}

func TestSandboxBelowAnotherListenerHasOnlyItsNetwork(t *testing.T) {
	t.Parallel()
	testenv.Bubblewrap(t)
	attempt := stepPattern + " attempt serve-and-dial "
	script := attempt + "tcp 127.0.0.1:0; " + attempt + "unix @own"
	for part, want := range map[string]string{"keep": "okok", "keep-below-listener": "okEACCES"} {
		if step.KernelLandlock() >= step.LandlockSockets {
			want = "okok"
		}
		if result := testenv.Run(t, exec.Command(self(t), part, script)); result.Stdout != want {
			t.Errorf("%s: %+v", part, result)
		}
	}
}

// execBelowListener gives this process a filter that somebody answers, as WSL and LXD do, and starts it anew.
func execBelowListener(args ...string) error {
	runtime.LockOSThread()
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	listener, _, _ := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&unix.SockFprog{Len: 1, Filter: &allow})))
	if _, err := unix.FcntlInt(listener, unix.F_SETFD, 0); err != nil {
		return err
	}
	return syscall.Exec(os.Args[0], append(os.Args[:1:1], args...), nil)
}

// serve accepts and drops connections, for as long as the process lives.
func serve(path string) error {
	listener, err := net.Listen("unix", path)
	go func() {
		for err == nil {
			if conn, err := listener.Accept(); err == nil {
				_ = conn.Close()
			}
		}
	}()
	return err
}

// listenAfterRename binds to the second name, gives that name to the first, and then listens and connects.
func listenAfterRename(args []string) error {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	return errors.Join(err, unix.Bind(socket, &unix.SockaddrUnix{Name: args[1]}), unix.Rename(args[0], args[1]),
		unix.Listen(socket, 1), connectOnce(new(addressOf(args[1]))))
}

// acceptOnce fails unless one connect gives a server exactly one connection.
func acceptOnce(args []string) error {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	err = errors.Join(err, unix.Bind(socket, &unix.SockaddrUnix{Name: args[0]}), unix.Listen(socket, 1),
		unix.Listen(socket, 1), connectOnce(new(addressOf(args[0]))))
	_, _, first := unix.Accept(socket)
	if _, _, second := unix.Accept(socket); second == nil {
		return errors.New("there was a second connection")
	}
	return errors.Join(err, first)
}

func connectOnce(address *unix.RawSockaddrUnix) error {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(socket), uintptr(unsafe.Pointer(address)),
		unix.SizeofSockaddrUnix)
	if errno != 0 {
		return errno
	}
	return nil
}

func addressOf(path string) unix.RawSockaddrUnix {
	address := unix.RawSockaddrUnix{Family: unix.AF_UNIX}
	for i := range len(path) {
		address.Path[i] = int8(path[i])
	}
	return address
}

// swapAddress connects to an address that another thread keeps changing, until it has met both often.
func swapAddress(args []string) error {
	if err := serve(args[0]); err != nil {
		return err
	}
	both := []unix.RawSockaddrUnix{addressOf(args[0]), addressOf(args[1])}
	address := new(both[0])
	go func() {
		for i := 0; ; i++ {
			*address = both[i%2]
			runtime.Gosched()
		}
	}()
	var connected, refused int
	for range 100_000 {
		if err := connectOnce(address); err == nil {
			connected++
		} else if errors.Is(err, unix.EACCES) {
			refused++
		}
		if min(connected, refused) == 100 {
			return nil
		}
	}
	return fmt.Errorf("%d connected, and %d were refused", connected, refused)
}

func dialAmidSignals(args []string) error {
	if err := serve(args[0]); err != nil {
		return err
	}
	runtime.LockOSThread()
	thread := unix.Gettid()
	go func() {
		for {
			_ = unix.Tgkill(os.Getpid(), thread, unix.SIGWINCH)
			_ = unix.Nanosleep(&unix.Timespec{Nsec: 100_000}, nil)
		}
	}()
	for range 300 {
		if err := connectOnce(new(addressOf(args[0]))); err != nil {
			return err
		}
	}
	return nil
}
