package bwrap

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
)

// attempts are what the test binary does in a sandbox, when it is run as `attempt NAME ARG...`.
var attempts = map[string]func(args []string) error{
	"dial": func(args []string) error {
		conn, err := net.Dial(args[0], args[1])
		if err == nil {
			_, err = conn.Write([]byte("x"))
		}
		return err
	},
	"serve-and-dial": serveAndDial,
	"undumpable": func(args []string) error {
		return errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), serveAndDial(args))
	},
	"listen-after-rename": listenAfterRename,
	"accept-once":         acceptOnce,
	"swap-address":        swapAddress,
	"dial-amid-signals":   dialAmidSignals,
	"send-from-pair": func(args []string) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, int(number(args[0])), 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: args[1]})
	},
	// A number and its arguments, of which "buffer" stands for the address of some zeros.
	"syscall": func(args []string) error {
		var values [5]uintptr
		for i, arg := range args {
			values[i] = uintptr(unsafe.Pointer(&zeros))
			if arg != "buffer" {
				values[i] = number(arg)
			}
		}
		_, _, errno := unix.Syscall6(values[0], values[1], values[2], values[3], values[4], 0, 0)
		if errno != 0 {
			return errno
		}
		return nil
	},
	"fork": func(args []string) error {
		how := &syscall.SysProcAttr{Cloneflags: number(args[0])}
		_, err := syscall.ForkExec("/bin/true", []string{"true"}, &syscall.ProcAttr{Sys: how})
		return err
	},
	"trace-child": func([]string) error {
		_, err := syscall.ForkExec("/bin/true", []string{"true"}, &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Ptrace: true}})
		return err
	},
	"probe": func([]string) error {
		if obstacle := Probe(context.Background()); obstacle != nil {
			return obstacle
		}
		return nil
	},
	"unmount": func(args []string) error { return unix.Unmount(args[0], unix.MNT_DETACH) },
	"remount": func(args []string) error { return unix.Mount("", args[0], "", unix.MS_REMOUNT|unix.MS_BIND, "") },
}

func serveAndDial(args []string) error {
	listener, err := net.Listen(args[0], args[1])
	if err != nil {
		return err
	}
	defer listener.Close()
	_, err = net.Dial(args[0], listener.Addr().String())
	return err
}

// stepPattern is how a shell in a sandbox names the test binary.
const stepPattern = step.PathPrefix + "*"

var zeros [256]byte

func number(text string) uintptr {
	value, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		panic(err)
	}
	return uintptr(value)
}

// afterFirstThread goes before an attempt's name, to have it made once that thread has ended.
const afterFirstThread = "after-first-thread"

// Only here is it sure which thread runs.
func init() {
	if len(os.Args) < 3 || os.Args[2] != afterFirstThread {
		return
	}
	os.Args = slices.Delete(os.Args, 2, 3)
	go func() {
		for {
			if _, err := os.Stat("/proc/self/cwd"); err != nil {
				playPart()
			}
		}
	}()
	_, _, _ = unix.Syscall(unix.SYS_EXIT, 0, 0, 0)
}

// playPart returns at once, unless a test has started this process. An attempt prints "ok" or the error's name.
func playPart() {
	if len(os.Args) < 3 {
		return
	}
	switch os.Args[1] {
	case "keep":
		os.Exit(keepSandbox(os.Args[2]))
	case "keep-below-listener":
		panic(execBelowListener("keep", os.Args[2]))
	case "attempt":
		err := attempts[os.Args[2]](os.Args[3:])
		errno, ok := errors.AsType[unix.Errno](err)
		switch {
		case ok:
			fmt.Print(unix.ErrnoName(errno))
		case err != nil:
			fmt.Print(err)
		default:
			fmt.Print("ok")
		}
		os.Exit(0)
	}
}
