package step

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A shell's exit codes for a program that did not start.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

var errNotOnPath = errors.New("command not found")

// launch starts the command and returns its process. Or else it says why not, as a shell would, and returns the code.
func launch(command Order, stdio []int) (process, exit int) {
	path, err := lookUp(command.Argv[0], command.Env)
	if err == nil {
		process, err = fork(path, command, stdio)
	}
	if err == nil {
		return process, 0
	}
	exit = exitCannotRun
	if errors.Is(err, errNotOnPath) || errors.Is(err, unix.ENOENT) {
		exit = exitNotFound
	}
	_, _ = unix.Write(stdio[2], fmt.Appendf(nil, "remit: %s: %s\n", command.Argv[0], err))
	return 0, exit
}

// lookUp gives the first program of that name on the command's PATH, or else the first file, which will fail to run.
func lookUp(name string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	folders := "/usr/local/bin:/usr/bin:/bin"
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			folders = value
		}
	}
	var files []string
	for folder := range strings.SplitSeq(folders, ":") {
		path := cmp.Or(folder, ".") + "/" + name
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			continue
		}
		if unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
		files = append(files, path)
	}
	if len(files) == 0 {
		return "", errNotOnPath
	}
	return files[0], nil
}

func fork(path string, command Order, stdio []int) (int, error) {
	attributes := &syscall.ProcAttr{
		Env:   command.Env,
		Files: []uintptr{uintptr(stdio[0]), uintptr(stdio[1]), uintptr(stdio[2])},
		Sys:   &syscall.SysProcAttr{Setsid: true, Setctty: command.Terminal},
	}
	process, err := syscall.ForkExec(path, command.Argv, attributes)
	if err != nil && command.Terminal {
		// The input may be no terminal, or that of another session.
		attributes.Sys.Setctty = false
		process, err = syscall.ForkExec(path, command.Argv, attributes)
	}
	if errors.Is(err, unix.ENOEXEC) {
		// A script need not name its interpreter.
		return syscall.ForkExec("/bin/sh", slices.Concat([]string{"sh", "--", path}, command.Argv[1:]), attributes)
	}
	return process, err
}
