//go:build unix

package checkout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// versions makes a history whose files Git packs as chains of deltas.
const versions = `cd a; for i in $(seq 8); do seq $((i * 200)) >f; git add f; git commit -qm $i; done; `

func openedObjects(t *testing.T, dir string) *Objects {
	t.Helper()
	objects, err := OpenObjects(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(objects.Close)
	return objects
}

func TestObjectsAreReadAsGitReadsThem(t *testing.T) {
	for name, script := range map[string]string{
		"loose":     "repo a; " + versions,
		"by offset": "repo a; " + versions + "git gc -q",
		"by id":     "repo a; " + versions + "git -c repack.useDeltaBaseOffset=false gc -q",
		"SHA-256":   "repo a --object-format=sha256; " + versions + "git -c repack.useDeltaBaseOffset=false gc -q",
		"wide offsets": "repo a; " + versions +
			"git gc -q; rm .git/objects/pack/*.idx; git index-pack --index-version=2,64 .git/objects/pack/*.pack",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := build(t, script) + "/a"
			objects := openedObjects(t, dir)
			for id := range strings.FieldsSeq(shell(t, dir, "git rev-list -8 main").Stdout) {
				got, err := objects.Version(id, "f")
				if want := shell(t, dir, "git show "+id+":f").Stdout; string(got.Content) != want || err != nil {
					t.Errorf("%s: %d bytes for %d, %v", id, len(got.Content), len(want), err)
				}
			}
		})
	}
}

func TestADamagedPackGivesAnError(t *testing.T) {
	t.Parallel()
	dir := build(t, "repo a; "+versions+"git gc -q; chmod u+w .git/objects/pack/*") + "/a"
	id, failed := strings.TrimSpace(shell(t, dir, "git rev-parse main~6").Stdout), 0
	paths, _ := filepath.Glob(dir + "/.git/objects/pack/*.[ip][da]*")
	for _, path := range paths {
		sound, _ := os.ReadFile(path)
		for at := 0; at < len(sound); at += 23 {
			sound[at] ^= 0xff
			if err := os.WriteFile(path, sound, 0o600); err != nil {
				t.Fatal(err)
			}
			sound[at] ^= 0xff
			objects, _ := OpenObjects(t.Context(), dir)
			if _, err := objects.Version(id, "f"); err != nil {
				failed++
			}
			objects.Close()
		}
	}
	if failed == 0 {
		t.Error("no damage was noticed")
	}
}

func TestATreeThatUnfoldsWithoutEndMeetsALimit(t *testing.T) {
	t.Parallel()
	dir := build(t, `repo a; cd a; entry="100644 blob $(git hash-object -w /dev/null)"
		for level in $(seq 8); do
			tree=$(for i in $(seq 100); do printf '%s\t%s\n' "$entry" $i; done | git mktree); entry="040000 tree $tree"
		done; git update-ref HEAD $(git commit-tree -m x $tree)`) + "/a"
	_, err := openedObjects(t, dir).Between("", ReadRefs(dir, nil).Value(Branches+"main"))
	if !errors.Is(err, errTooMuch) {
		t.Errorf("got %v", err)
	}
}

func TestALargeObjectIsNotRead(t *testing.T) {
	t.Parallel()
	dir := build(t, fmt.Sprintf("repo a; cd a; head -c %d /dev/zero >f; git add f; git commit -qm x", maxObjectBytes+100))
	_, err := openedObjects(t, dir+"/a").Version(ReadRefs(dir+"/a", nil).Value(Branches+"main"), "f")
	if !errors.Is(err, errTooMuch) {
		t.Errorf("got %v", err)
	}
}
