package configedit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pkg/xattr"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/testenv"
)

// aclWithReader is u::rw, u:1234:r, g::-, m::r, o::-.
func aclWithReader() []byte {
	acl := binary.LittleEndian.AppendUint32(nil, 2)
	const none = 1<<32 - 1
	for _, entry := range [][3]uint32{{1, 6, none}, {2, 4, 1234}, {4, 0, none}, {16, 4, none}, {32, 0, none}} {
		acl = binary.LittleEndian.AppendUint32(acl, entry[0]|entry[1]<<16)
		acl = binary.LittleEndian.AppendUint32(acl, entry[2])
	}
	return acl
}

func attributes(t *testing.T, path string) string {
	var stat unix.Stat_t
	names, err := xattr.List(path)
	must(t, err, unix.Stat(path, &stat))
	values := map[string][]byte{}
	for _, name := range names {
		values[name], err = xattr.Get(path, name)
		must(t, err)
	}
	return fmt.Sprintf("%d:%d %o %x", stat.Uid, stat.Gid, stat.Mode, values)
}

func TestEachFileKeepsItsAttributesAndGainsNone(t *testing.T) {
	f := newFixture(t, `{a: {$include: "part.json"}, c: 1}`)
	f.write("part.json", "{b: 1}")
	main, part := f.state.ConfigPath, f.state.Path("part.json")
	err := errors.Join(xattr.Set(part, "system.posix_acl_access", aclWithReader()),
		xattr.Set(part, "user.note", []byte("x")), xattr.Set(f.state.Dir, "system.posix_acl_default", aclWithReader()))
	testenv.Need(t, err == nil, "a file system with ACLs")
	must(t, os.Chmod(main, 0o640))
	if os.Geteuid() == 0 {
		must(t, os.Chown(part, 4321, 8765))
	}
	before := attributes(t, main) + attributes(t, part)
	must(t, f.plan(set(2, "a", "b"), set(2, "c"))(t.Context()))
	f.want("part.json", "{b: 2}")
	if after := attributes(t, main) + attributes(t, part); after != before {
		t.Errorf("%s became %s", before, after)
	}
}

func TestALockWhoseProcessIDWasReusedIsStale(t *testing.T) {
	f := newFixture(t, "{a: 1}")
	f.write("openclaw.json.lock", fmt.Sprintf(`{"pid": %d, "starttime": 1}`, os.Getpid()))
	must(t, os.Chtimes(f.state.ConfigPath+".lock", time.Unix(1, 0), time.Unix(1, 0)), f.plan(set(2, "a"))(t.Context()))
	f.want("openclaw.json", "{a: 2}")
}

func TestBindMountedFiles(t *testing.T) {
	if !testenv.InMountNamespace(t) {
		return
	}
	bind := func(from, to string) {
		must(t, unix.Mount(from, to, "", unix.MS_BIND, ""))
		t.Cleanup(func() { must(t, unix.Unmount(to, 0)) })
	}
	f := newFixture(t, "")
	f.write("source", `{a: {$include: "part.json"}, c: "a long text"}`)
	f.write("part.json", "{b: 1}")
	f.write("shown", "")
	bind(f.state.Path("source"), f.state.ConfigPath)
	bind(f.state.Path("part.json"), f.state.Path("shown"))
	must(t, f.plan(set(1, "c"), set("grown", "a", "b"))(t.Context()))
	f.want("source", `{a: {$include: "part.json"}, c: 1}`)
	f.want("shown", `{b: "grown"}`)

	// The second file fails, so the first is put back, and no copy gives way.
	for i := range keptRuns {
		must(t, f.plan(set(i, "d"))(t.Context()))
	}
	copies := func() string {
		names, _ := filepath.Glob(f.state.Path(copiesDir, "*"))
		return strings.Join(names, " ")
	}
	main, kept := f.read("source"), copies()
	commit := f.plan(set(2, "c"), set(2, "a", "b"))
	bind(f.state.Path("part.json"), f.state.Path("part.json"))
	must(t, unix.Mount("", f.state.Path("part.json"), "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	if err := commit(t.Context()); !errors.Is(err, unix.EROFS) || copies() != kept {
		t.Errorf("%v, and the copies %s became %s", err, kept, copies())
	}
	f.want("source", main)
	_, err := New(f.state).Apply([]Change{set(2, "a", "b")})
	if err == nil || !strings.Contains(err.Error(), "edit the file") {
		t.Errorf("on a read-only mount: %v", err)
	}
}

func TestAHardLinkedFileStaysOneFile(t *testing.T) {
	f := newFixture(t, `{a: {$include: "part.json"}, c: "a long text"}`)
	f.write("part.json", "{b: 1}")
	must(t, os.Link(f.state.ConfigPath, f.state.Path("main-link")))
	must(t, os.Link(f.state.Path("part.json"), f.state.Path("part-link")))
	must(t, f.plan(set(1, "c"), set("grown", "a", "b"))(t.Context()))
	f.want("main-link", `{a: {$include: "part.json"}, c: 1}`)
	f.want("part-link", `{b: "grown"}`)
}
