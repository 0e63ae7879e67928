package checkout

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/hostpath"
)

// The references that are followed: two names, and the beginnings of the others.
const (
	Head     = "HEAD"
	Stash    = "refs/stash"
	Branches = "refs/heads/"
	Tags     = "refs/tags/"
)

const (
	maxLooseRefs   = 20_000
	maxPackedBytes = 8 << 20
	maxWorktrees   = 1000
	maxRefBytes    = 1024
	// Git replaces a reference's file, which shows in its folder. So many files are also looked at one by one, for a
	// program that writes into them.
	maxWatchedFiles = 6
)

var (
	errTooMuch  = errors.New("there is more than remit reads")
	errReftable = errors.New("it keeps them in a reftable")
	errDamaged  = errors.New("its metadata is damaged, closed, or leads elsewhere")
)

// Refs are a checkout's HEAD, branches, tags and stash at one moment. They never change.
type Refs struct {
	place  metadata
	head   string // a reference's name or an id, and empty where there is no repository
	loose  map[string]string
	packed *packedRefs
	// others has the HEAD of each other worktree, by its metadata.
	others  map[string]string
	problem error

	signs   []sign
	watched int
	settled bool
}

type packedRefs struct {
	sign    sign
	settled bool
	tips    map[string]string
}

// sign changes when what was read of a path does.
type sign struct {
	path  string
	stamp fileStamp
}

func signOf(path string) sign {
	stamp := stampOf(path)
	if stamp.folder && filepath.Base(path) == ".git" {
		stamp = fileStamp{inode: stamp.inode, folder: true} // nearly every command of Git's touches it
	}
	return sign{path, stamp}
}

// settledAt is false while a further change could still get the same time.
func (s sign) settledAt(now time.Time) bool {
	touched := cmp.Or(s.stamp.touched, s.stamp.modified)
	return now.Sub(time.Unix(0, touched)).Abs() > hostpath.Tick(touched)
}

// ReadRefs gives the earlier ones again, in microseconds, if nothing has changed. Those may be nil.
func ReadRefs(dir string, earlier *Refs) *Refs {
	changed := func(was sign) bool { return signOf(was.path) != was }
	if earlier != nil && earlier.settled && !slices.ContainsFunc(earlier.signs, changed) {
		return earlier
	}
	began := time.Now()
	r := &Refs{loose: map[string]string{}, packed: &packedRefs{}, others: map[string]string{}}
	r.problem = plainly(r.read(dir, cmp.Or(earlier, r).packed))
	r.settled = !slices.ContainsFunc(r.signs, func(s sign) bool { return !s.settledAt(began) })
	return r
}

// plainly gives an error that has no path and no content.
func plainly(err error) error {
	for _, known := range []error{nil, errForeign, errTooMuch, errReftable, errTimeUp, errMissing} {
		if errors.Is(err, known) {
			return known
		}
	}
	return errDamaged
}

// note comes before the reading of a path, so that a change meanwhile shows the next time.
func (r *Refs) note(dir string, names ...string) {
	for _, name := range names {
		r.signs = append(r.signs, signOf(filepath.Join(dir, name)))
	}
}

func (r *Refs) watch(dir, name string) {
	if r.watched < maxWatchedFiles {
		r.watched++
		r.note(dir, name)
	}
}

func (r *Refs) read(dir string, packed *packedRefs) (err error) {
	r.note(dir, ".git")
	r.place, err = metadataOf(dir)
	r.note(r.place.own, Head, "commondir", "reftable")
	if absent(err) {
		return nil // a HEAD that has come meanwhile is not settled
	}
	r.note(r.place.shared, "packed-refs", "worktrees", Stash, Branches, Tags)
	if r.place.linked() {
		r.note(r.place.shared, "reftable")
	}
	if err != nil {
		return err
	}
	if isDir(filepath.Join(r.place.shared, "reftable")) {
		return errReftable
	}
	r.head = headIn(r.place.own)
	if r.head == "" {
		return errDamaged
	}
	if !IsID(r.head) {
		r.note(r.place.shared, r.head)
	}
	root, err := openRoot(r.place.shared)
	if err != nil {
		return err
	}
	defer root.Close()
	// Git packs a reference before it deletes its file, so this order misses none.
	return cmp.Or(
		r.readLoose(root, Stash), r.readFolder(root, Branches, false), r.readFolder(root, Tags, false),
		r.readPacked(root, packed), r.readOthers(root),
	)
}

// headIn is empty for a HEAD that is neither an id nor a reference's name.
func headIn(gitDir string) string {
	text, err := os.Readlink(filepath.Join(gitDir, Head))
	if err != nil {
		text, _ = readFile(filepath.Join(gitDir, Head))
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "ref:"))
	if isRefName(text) {
		return text
	}
	return idIn(text)
}

// readFolder takes a name with a slash at its end. It passes over what Git does.
func (r *Refs) readFolder(root *os.Root, folder string, inner bool) error {
	if inner {
		r.note(root.Name(), folder)
	}
	entries, err := listIn(root, strings.TrimSuffix(folder, "/"), maxLooseRefs)
	if absent(err) {
		return nil
	}
	for _, entry := range entries {
		name := folder + entry.Name()
		switch {
		case err != nil:
			return err
		case len(r.loose)+len(r.signs) > maxLooseRefs:
			return errTooMuch
		case !isRefName(name):
		case entry.IsDir():
			err = r.readFolder(root, name+"/", true)
		default:
			if name != r.head {
				r.watch(root.Name(), name)
			}
			err = r.readLoose(root, name)
		}
	}
	return err
}

// readLoose keeps a broken or a symbolic reference as empty, because it hides a packed one.
func (r *Refs) readLoose(root *os.Root, name string) error {
	text, err := readIn(root, name, maxRefBytes)
	if absent(err) {
		return nil
	}
	r.loose[name] = idIn(text)
	return err
}

func (r *Refs) readPacked(root *os.Root, earlier *packedRefs) error {
	now := signOf(filepath.Join(root.Name(), "packed-refs"))
	if earlier.settled && earlier.sign == now {
		r.packed = earlier
		return nil
	}
	settled := now.settledAt(time.Now())
	text, err := readIn(root, "packed-refs", maxPackedBytes)
	if err != nil && !absent(err) {
		return err
	}
	r.packed = &packedRefs{sign: now, settled: settled, tips: map[string]string{}}
	for line := range strings.Lines(text) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if idIn(id) != "" && isRefName(name) {
			r.packed.tips[name] = idIn(id)
		}
	}
	return nil
}

// readOthers leaves out a worktree that this host does not have, such as one that was made in a container.
func (r *Refs) readOthers(root *os.Root) error {
	if r.place.linked() {
		r.watch(r.place.shared, Head)
		r.others[r.place.shared] = headIn(r.place.shared)
	}
	entries, err := listIn(root, "worktrees", maxWorktrees)
	if absent(err) {
		return nil
	}
	for _, entry := range entries {
		gitDir := filepath.Join(r.place.shared, "worktrees", entry.Name())
		if entry.IsDir() && gitDir != r.place.own && leadsBack(worktreeOf(gitDir), gitDir) {
			r.watch(gitDir, Head)
			r.others[gitDir] = headIn(gitDir)
		}
	}
	return err
}

// IsID is true of a whole id of an object, by SHA-1 or SHA-256.
func IsID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// idIn gives the id with which a text begins, as Git reads it, or nothing.
func idIn(text string) string {
	if end := strings.IndexAny(text, " \t\r\n"); end >= 0 {
		text = text[:end]
	}
	text = strings.ToLower(text)
	if !IsID(text) {
		return ""
	}
	return text
}

// isRefName follows git-check-ref-format(1). go-git refuses some names that Git takes.
func isRefName(name string) bool {
	forbidden := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\x7f~^:?*[\\", r) }
	holds := func(part string) bool { return strings.Contains(name+"/", part) }
	return strings.HasPrefix(name, "refs/") && len(name) < maxRefBytes && !strings.HasSuffix(name, ".") &&
		!strings.ContainsFunc(name, forbidden) && !slices.ContainsFunc([]string{"..", "@{", "//", "/.", ".lock/"}, holds)
}

// Problem says why the references could not be read.
func (r *Refs) Problem() error { return r.problem }

// Value gives a reference's id, or nothing. That of [Head] is a branch's whole name, unless it is detached.
func (r *Refs) Value(ref string) string {
	if ref == Head {
		return r.head
	}
	if id, isLoose := r.loose[ref]; isLoose {
		return id
	}
	return r.packed.tips[ref]
}

// Resolve gives the id for a value of [Head].
func (r *Refs) Resolve(head string) string {
	if IsID(head) {
		return head
	}
	return r.Value(head)
}

// Shared is the same for all worktrees of one repository.
func (r *Refs) Shared() string { return r.place.shared }

// IsElsewhere reports whether another worktree has a branch checked out.
func (r *Refs) IsElsewhere(branch string) bool {
	return branch != r.head && slices.Contains(slices.Collect(maps.Values(r.others)), branch)
}

// All gives the values of all references by their names, with those of the remotes as they are now.
func (r *Refs) All() map[string]string {
	all := map[string]string{Head: r.head}
	maps.Copy(all, r.packed.tips)
	maps.Copy(all, r.loose)
	if root, err := openRoot(r.place.shared); err == nil {
		defer root.Close()
		remotes := &Refs{loose: map[string]string{}}
		_ = remotes.readFolder(root, "refs/remotes/", false) // a commit that only the others hold then counts as new
		maps.Copy(all, remotes.loose)
	}
	return all
}

// Stashes reports whether an id is any entry of the stash now.
func (r *Refs) Stashes(id string) bool {
	root, err := openRoot(r.place.shared)
	if err != nil {
		return false
	}
	defer root.Close()
	log, _ := readIn(root, "logs/"+Stash, maxFileBytes) // with none, the stash has one entry
	for line := range strings.Lines(log) {
		_, entry, _ := strings.Cut(line, " ")
		if idIn(entry) == id {
			return true
		}
	}
	return r.Value(Stash) == id
}
