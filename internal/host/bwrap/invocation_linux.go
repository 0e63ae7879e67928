package bwrap

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
)

// invocation is bubblewrap's command, with the descriptors that it inherits. The first is the step's socket.
type invocation struct{ *exec.Cmd }

func newInvocation(layout *Layout, how options, socket *os.File) (invocation, error) {
	path, err := thisMachine(how).bubblewrap(os.Getenv("PATH"), layout.walls)
	if err != nil {
		return invocation{}, err
	}
	call := invocation{&exec.Cmd{
		Path:       path,
		Env:        []string{},
		Dir:        "/",
		ExtraFiles: []*os.File{socket},
		// In a group of its own, it is spared the signals that a terminal sends to the keeper.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true, Credential: how.user},
	}}
	if err := call.fill(layout, how); err != nil {
		call.close()
		return invocation{}, err
	}
	return call, nil
}

func (call invocation) fill(layout *Layout, how options) error {
	filter, err := assemble(callRules(how))
	if err != nil {
		return err
	}
	filterDescriptor, err := call.inheritData(filter)
	if err != nil {
		return err
	}
	// A command that swaps a link under bubblewrap can cover /dev with a folder of its own. It must not know under which
	// name to put a program there, since that would run in place of the step that detects the swap.
	stepPath := step.PathPrefix + rand.Text()
	program, err := call.mountProgram(stepPath, how)
	if err != nil {
		return err
	}
	args := []string{
		"--unshare-all", "--unshare-user", "--as-pid-1", "--new-session", "--die-with-parent", "--chdir", "/",
		"--seccomp", filterDescriptor, "--cap-drop", "ALL",
	}
	if layout.Network() {
		args = append(args, "--share-net")
	}
	args = append(args, layout.Args(program...)...)
	if how.root() {
		args = append(args, step.RootArgs...)
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "\x00") }) {
		return errors.New("a path in the sandbox has a NUL in it")
	}
	argsDescriptor, err := call.inheritData([]byte(strings.Join(args, "\x00") + "\x00"))
	call.Args = []string{"bwrap", "--args", argsDescriptor, stepPath}
	return err
}

// mountProgram gives the arguments that put this very program at a path. It is not run from a descriptor, since a
// command could then reach the host's file, on a writable mount, as /proc/self/exe.
func (call invocation) mountProgram(at string, how options) ([]string, error) {
	const running = "/proc/self/exe"
	path, err := os.Readlink(running)
	if err == nil && how.user == nil && isSameFile(path, running) {
		return []string{"--ro-bind", path, at}, nil
	}
	// A file that has been replaced cannot be mounted, and another user may have no way to it. A copy is slower.
	program, err := os.Open(running)
	if err != nil {
		return nil, err
	}
	return []string{"--perms", "0555", "--ro-bind-data", call.inherit(program), at}, nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// inherit returns the number under which bubblewrap gets the file.
func (call invocation) inherit(file *os.File) string {
	call.ExtraFiles = append(call.ExtraFiles, file)
	return strconv.Itoa(step.Socket + len(call.ExtraFiles) - 1)
}

func (call invocation) inheritData(data []byte) (string, error) {
	descriptor, err := unix.MemfdCreate("bwrap", unix.MFD_CLOEXEC)
	if err != nil {
		return "", fmt.Errorf("make a file in memory: %w", err)
	}
	file := os.NewFile(uintptr(descriptor), "bwrap")
	number := call.inherit(file)
	if _, err := file.Write(data); err != nil {
		return "", err
	}
	_, err = file.Seek(0, io.SeekStart)
	return number, err
}

func (call invocation) close() {
	for _, file := range call.ExtraFiles {
		_ = file.Close()
	}
}

// root tells whether the sandbox's user is root, who owns the system's files even with no capability.
func (how options) root() bool {
	if how.user != nil {
		return how.user.Uid == 0
	}
	return os.Getuid() == 0
}
