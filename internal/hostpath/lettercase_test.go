package hostpath

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

// caseBlindFolder is a folder on a file system that ignores letter case: the system's own, or an exFAT image.
func caseBlindFolder(t *testing.T) string {
	root := testenv.Root(t)
	if ignoresCase(filepath.Dir(root), filepath.Base(root)) {
		return root
	}
	testenv.Need(t, os.Geteuid() == 0, "root, to mount a file system that ignores letter case")
	run := func(name string, args ...string) string {
		result := testenv.Run(t, exec.Command(testenv.Program(t, name), args...))
		if result.Exit != 0 {
			t.Fatalf("%s: %s", name, result.Stderr)
		}
		return strings.TrimSpace(result.Stdout)
	}
	image, folder := filepath.Join(root, "image"), filepath.Join(root, "mnt")
	run("mkdir", folder)
	run("truncate", "--size=8M", image)
	run("mkfs.exfat", image)
	device := run("losetup", "--find", "--show", image)
	t.Cleanup(func() { run("losetup", "--detach", device) })
	run("mount.exfat-fuse", device, folder)
	t.Cleanup(func() { run("umount", folder) })
	return folder
}

func TestAnotherLetterCaseIsTheSameFolderWhereTheFileSystemSaysSo(t *testing.T) {
	root := caseBlindFolder(t)
	stored := filepath.Join(root, "Work", "äpp")
	if err := os.MkdirAll(stored, 0o700); err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{"Work/äpp": "", "WORK/ÄPP": "", "work/Äpp/New": "New"} {
		if got := Canon(filepath.Join(root, given)); got != filepath.Join(stored, want) {
			t.Errorf("%s is %s", given, got)
		}
	}
}

func TestFoldersThatDifferOnlyInCaseStayApart(t *testing.T) {
	root := testenv.Root(t)
	lower, upper := filepath.Join(root, "work"), filepath.Join(root, "WORK")
	testenv.Need(
		t, os.Mkdir(lower, 0o700) == nil && os.Mkdir(upper, 0o700) == nil, "a file system that keeps letter case apart",
	)
	if Canon(lower) != lower || Canon(upper) != upper {
		t.Errorf("got %s and %s", Canon(lower), Canon(upper))
	}
}
