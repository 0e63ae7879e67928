package bwrap

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/testenv"
)

func TestProbe(t *testing.T) {
	testenv.Bubblewrap(t)
	t.Parallel()
	if obstacle := Probe(t.Context()); obstacle != nil {
		t.Error(obstacle)
	}
	obstacle := ProbeAs(t.Context(), 4242, 4242)
	if able := os.Getuid() == 0 || os.Getuid() == 4242; able != (obstacle == nil) {
		t.Errorf("as another user: %v", obstacle)
	}
}

func machineWith(root bool, files map[string]string) machine {
	tree := fstest.MapFS{}
	for path, text := range files {
		tree[path[1:]] = &fstest.MapFile{Data: []byte(text + "\n"), Mode: 0o755}
	}
	return machine{tree, root}
}

func TestObstacles(t *testing.T) {
	const appArmor = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	const userClone = "/proc/sys/kernel/unprivileged_userns_clone"
	for _, c := range []struct {
		root  bool
		files map[string]string
		cause Cause
		fix   string
	}{
		{false, map[string]string{appArmor: "1", userClone: "1"}, AppArmor, "profile bwrap /bin/bwrap"},
		{true, map[string]string{appArmor: "1", userClone: "0"}, UnknownFailure, "docs/sandboxes.md"},
		{false, map[string]string{appArmor: "0", userClone: "0"}, NamespacesOff, "unprivileged_userns_clone=1"},
		{true, map[string]string{"/proc/sys/user/max_user_namespaces": "0"}, NamespacesOff, "max_user_namespaces="},
		{true, map[string]string{"/.dockerenv": ""}, InContainer, "seccomp=unconfined"},
		{false, map[string]string{"/.dockerenv": "", appArmor: "1"}, InContainer, "unprivileged_userns=0"},
		{false, map[string]string{"/proc/self/status": "Name:\tx\nSeccomp:\t2"}, UnknownFailure, "RestrictNamespaces"},
	} {
		got := machineWith(c.root, c.files).obstacle("/bin/bwrap", "bwrap: no")
		if got.Cause != c.cause || !strings.Contains(got.Fix, c.fix) || !strings.Contains(got.Message, "bwrap: no") {
			t.Errorf("%v gave %+v", c.files, *got)
		}
	}
}

func TestFindingBubblewrap(t *testing.T) {
	for release, want := range map[string]string{
		"ID=debian": "apt-get install bubblewrap",
		"ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"": "dnf install bubblewrap",
		"ID=unheard": "the system's package",
	} {
		_, err := machineWith(false, map[string]string{"/etc/os-release": release}).bubblewrap(t.TempDir(), input.Walls{})
		got, ok := errors.AsType[*Obstacle](err)
		if !ok || got.Cause != NoBubblewrap || !strings.Contains(got.Fix, want) {
			t.Errorf("%s: %v", release, err)
		}
	}
	m := machineWith(false, nil)
	for version, old := range map[string]bool{"0.4.1": true, "0.5.0": false, "0.12.0": false, "": false} {
		if got := m.tooOld(version); (got != nil) != old {
			t.Errorf("%q: %v", version, got)
		}
	}
}

func TestBubblewrapIsTheFirstOnPathThatTheSandboxCannotChange(t *testing.T) {
	root := testenv.Root(t)
	t.Chdir(root)
	for _, name := range []string{"work", "conda", "linked", "empty"} {
		succeed(t, os.Mkdir(name, 0o755))
	}
	succeed(t, os.WriteFile("work/bwrap", nil, 0o755))
	succeed(t, os.WriteFile("conda/bwrap", nil, 0o755))
	succeed(t, os.Symlink("../work/bwrap", "linked/bwrap"))
	walls := input.Walls{Mounts: []input.Mount{
		{Path: root, Access: input.MountWrite, Kind: input.MountPrivate},
		{Path: root + "/work", Access: input.MountWrite},
		{Path: root + "/work/bwrap", Access: input.MountRead, Kind: input.MountProgram},
	}}
	for list, want := range map[string]string{
		"$/empty:$/conda": "$/conda/bwrap", "$/work:$/linked:$/conda": "$/conda/bwrap", "$/work:$/empty": "", "conda": "",
	} {
		got, _ := findBubblewrap(strings.ReplaceAll(list, "$", root), walls)
		if got != strings.ReplaceAll(want, "$", root) {
			t.Errorf("%s gives %q, want %q", list, got, want)
		}
	}
}

// A kernel may have no other ABI to try, so this runs the filter itself.
func TestFilterKnowsOneABI(t *testing.T) {
	filter := sure(assemble(callRules(options{})))(t)
	raw := make([]bpf.RawInstruction, len(filter)/8)
	sure(binary.Decode(filter, binary.NativeEndian, raw))(t)
	program, _ := bpf.Disassemble(raw)
	vm := sure(bpf.NewVM(program))(t)
	for _, c := range []struct{ call, abi, want uint32 }{
		{unix.SYS_GETPID, nativeABI, unix.SECCOMP_RET_ALLOW},
		{unix.SYS_GETPID, unix.AUDIT_ARCH_I386, unix.SECCOMP_RET_KILL_PROCESS},
		{unix.SYS_GETPID, unix.AUDIT_ARCH_ARM, unix.SECCOMP_RET_KILL_PROCESS},
		{unix.SYS_GETPID | firstX32Call, nativeABI, unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	} {
		// The VM reads words in the network's order.
		data := sure(binary.Append(nil, binary.BigEndian, [16]uint32{c.call, c.abi}))(t)
		if got := sure(vm.Run(data))(t); uint32(got) != c.want {
			t.Errorf("call %#x of ABI %#x gives %#x, want %#x", c.call, c.abi, got, c.want)
		}
	}
}
