package bwrap

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/bwrap/step"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

// works is a script that prints whether another one succeeded.
func works(script string) string {
	return "if (" + script + ") >/dev/null 2>&1; then echo yes; else echo no; fi;"
}

func TestSandboxProc(t *testing.T) {
	t.Parallel()
	onKernels(t, 0, func(t *testing.T, b bench) {
		b.prints(t, `set -- /proc/[0-9]*; echo $#; tr -d '\0A-Z2-7' </proc/1/cmdline`, "2\n"+step.PathPrefix)
		b.prints(t, `for p in 1 $$; do `+works("cat /proc/$p/environ")+works("ls /proc/$p/root/")+
			works("readlink /proc/$p/fd/0")+works(": </proc/$p/mem")+works(": </proc/$p/exe")+` done | xargs`,
			"no no no no no yes yes yes yes yes")
		b.prints(t, `cat /proc/1/status /proc/self/status | grep -E '^(Cap|NoNewPrivs|Seccomp:)' | cut -f2 | sort -u`,
			"0000000000000000\n1\n2")
		b.attempt(t, "EPERM", "syscall", unix.SYS_PTRACE, unix.PTRACE_SEIZE, 1)
		b.attempt(t, "ok", "trace-child")
	})
}

// Each try would change nothing if it worked.
func TestSandboxKeepsTheHostsOwnFiles(t *testing.T) {
	t.Parallel()
	b := withoutLandlock(t)
	for _, file := range []string{"/dev/null", "/dev/urandom", "/proc/self/fd/0", "/proc/version", stepPattern} {
		b.prints(t, works("chmod u+r "+file), "no")
	}
	b.prints(t, works("test -w /proc/sys/kernel/core_pattern")+works("test -w /proc/sysrq-trigger"), "no\nno")
	b.prints(t, works("echo >/dev/null && head -c1 /dev/urandom >own && chmod u+r own"), "yes")
}

func TestSandboxLeavesNoProgramThatMakesRoot(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.prints(t, "cp /bin/true .; chmod 4755 true 2>/dev/null; mkdir shared; chmod 2775 shared; stat -c %a shared", "2775")
	setuid := sure(os.Stat(b.writable+"/true"))(t).Mode()&os.ModeSetuid != 0
	if setuid == b.how.root() {
		t.Errorf("setuid is %t for user %d", setuid, os.Getuid())
	}
}

func TestSandboxKeepsItsMountsAndNamespaces(t *testing.T) {
	t.Parallel()
	b := withoutLandlock(t)
	b.attempt(t, "EPERM", "unmount", b.readable)
	b.attempt(t, "EPERM", "remount", b.readable)
	b.attempt(t, "EPERM", "fork", unix.CLONE_NEWUSER)
	b.attempt(t, "EPERM", "fork", unix.CLONE_NEWNS)
	b.attempt(t, "ok", "fork", 0)
	b.prints(t, works("unshare --user true")+works("unshare true"), "no\nyes")
}

func TestSandboxFiltersSystemCalls(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.attempt(t, "ENOSYS", "syscall", unix.SYS_CLONE3)
	b.attempt(t, "ENOSYS", "syscall", unix.SYS_IO_URING_SETUP, 1, "buffer")
	b.attempt(t, "EPERM", "syscall", unix.SYS_KEYCTL, unix.KEYCTL_CAPABILITIES)
	b.attempt(t, "EPERM", "syscall", unix.SYS_USERFAULTFD, 1)
	b.attempt(t, "EPERM", "syscall", unix.SYS_IOCTL, 0, unix.TIOCLINUX, "buffer")
	b.attempt(t, "ENOTTY", "syscall", unix.SYS_IOCTL, 0, unix.TIOCGWINSZ, "buffer")
	b.attempt(t, "EAFNOSUPPORT", "syscall", unix.SYS_SOCKET, unix.AF_VSOCK, unix.SOCK_STREAM)
	b.attempt(t, "ok", "syscall", unix.SYS_SOCKET, unix.AF_NETLINK, unix.SOCK_RAW)
}

func TestSandboxInheritsNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	folder := sure(os.Open(b.outside))(t)
	defer folder.Close()
	keeper := exec.Command(self(t), "keep", `ls /proc/$$/fd; cat /proc/$$/environ`)
	keeper.Env = []string{"TOKEN=secret"}
	for range 12 {
		keeper.ExtraFiles = append(keeper.ExtraFiles, folder)
	}
	if result := testenv.Run(t, keeper); result.Stdout != "0\n1\n2\n" {
		t.Errorf("%+v", result)
	}
	if got, _ := b.run(t, Command{Argv: []string{"env"}, Env: []string{"GIVEN=1"}}); got != "GIVEN=1" {
		t.Errorf("the environment is %q", got)
	}
}

func TestSandboxWritesNothingThroughPipesOrItsInput(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	testenv.Need(t, step.KernelLandlock() >= step.LandlockWrites, "Landlock, as in Linux 6.2")
	b.how.landlock = step.LandlockWrites
	succeed(t, unix.Mkfifo(b.readable+"/pipe", 0o666))
	b.prints(t, works(": <>"+b.readable+"/pipe")+works("mkfifo pipe && : <>pipe"), "no\nyes")

	succeed(t, os.WriteFile(b.outside+"/input", []byte("kept"), 0o644))
	command := shell(works("echo lost >/dev/stdin") + "cat /dev/stdin >>/dev/stdout")
	command.Stdin = sure(os.Open(b.outside + "/input"))(t)
	defer command.Stdin.Close()
	if got, _ := b.run(t, command); strings.Join(strings.Fields(got), " ") != "no kept" {
		t.Errorf("got %q", got)
	}
}

// bubblewrap mounts by name, so a link that another command has just swapped in can send a folder of its own to /dev.
func TestSandboxRunsNoOtherProgramAsItsStep(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	earlier, _ := b.run(t, shell(`tr -d '\0' </proc/1/cmdline`))
	impostor := "#!/bin/sh\n: >" + b.writable + "/ran\n"
	succeed(t, os.Mkdir(b.outside+"/dev", 0o755))
	succeed(t, os.WriteFile(b.outside+earlier, []byte(impostor), 0o755))

	guarded := b.writable + "/way/dev"
	succeed(t, os.MkdirAll(guarded, 0o755))
	walls := b.walls()
	walls.Mounts = append(walls.Mounts, input.Mount{Path: guarded, Source: guarded, Access: input.MountRead})
	toRoot := sure(filepath.Rel(filepath.Dir(b.outside), "/"))(t)
	walls.Links = append(walls.Links, input.Alias{Path: b.outside, Target: toRoot})
	layout := sure(Lay(walls))(t)
	sure(Start(t.Context(), layout))(t).Close()

	// The folder on the way has a mount of its own, which the swap can come just after.
	way := filepath.Dir(guarded)
	pin := slices.Index(layout.args, way)
	layout.args = slices.Delete(layout.args, pin-1, pin+2)
	succeed(t, os.RemoveAll(way))
	succeed(t, os.Symlink("../"+filepath.Base(b.outside), way))
	if s, err := Start(t.Context(), layout); err == nil {
		s.Close()
		t.Error("the sandbox started")
	}
	if _, err := os.Stat(b.writable + "/ran"); err == nil {
		t.Error("the impostor ran")
	}
}

func TestTheStepIsMountedFirst(t *testing.T) {
	args := sure(Lay(shellWalls()))(t).Args("the step")
	if want := []string{"--dev", "/dev", "the step"}; !slices.Equal(args[:len(want)], want) {
		t.Errorf("the mounts begin with %q", args)
	}
}
