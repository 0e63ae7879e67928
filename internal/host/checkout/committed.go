package checkout

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The modes of Git's trees.
const (
	ModeFile    = 0o100644
	ModeProgram = 0o100755
	ModeLink    = 0o120000
	modeTree    = 0o040000
)

const (
	maxCommittedFiles = 200_000
	maxCommittedBytes = 16 << 20 // of their paths
)

// Entry is a file or a link as Git has it. Its zero value is for none.
type Entry struct {
	Mode uint32
	ID   string
}

// Committed is a path that differs between two commits.
type Committed struct {
	Path          string // from the checkout's top, with slashes
	Before, After Entry
}

// Between gives what differs between two commits, of which the first may be empty. It leaves out submodules.
// With an error, it gives what it has found so far.
func (o *Objects) Between(from, to string) ([]Committed, error) {
	before, err := o.topOf(from)
	if err != nil {
		return nil, err
	}
	after, err := o.topOf(to)
	if err != nil {
		return nil, err
	}
	var files []Committed
	pathBytes := 0
	for queue := []Committed{{"", before, after}}; len(queue) > 0; queue = queue[1:] {
		inner, err := o.differing(queue[0])
		if err != nil {
			return files, err
		}
		for _, pair := range inner {
			pair.Path = path.Join(queue[0].Path, pair.Path)
			pathBytes += len(pair.Path)
			if len(files)+len(queue) > maxCommittedFiles || pathBytes > maxCommittedBytes {
				return files, errTooMuch
			}
			if pair.Before.Mode == modeTree || pair.After.Mode == modeTree {
				queue = append(queue, pair)
			}
			if file := (Committed{pair.Path, pair.Before.asFile(), pair.After.asFile()}); file.Before != file.After {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func (o *Objects) topOf(id string) (Entry, error) {
	if id == "" {
		return Entry{}, nil
	}
	c, err := o.commit(id)
	if err != nil {
		return Entry{}, err
	}
	return Entry{modeTree, c.tree}, nil
}

// asFile also gives the modes of old trees the form that Git reads them in.
func (e Entry) asFile() Entry {
	const kind, regular = 0o170000, 0o100000
	switch {
	case e.Mode&kind == ModeLink:
		return Entry{ModeLink, e.ID}
	case e.Mode&kind != regular:
		return Entry{}
	case e.Mode&0o100 != 0:
		return Entry{ModeProgram, e.ID}
	}
	return Entry{ModeFile, e.ID}
}

// differing gives the entries in which two trees differ, by name.
func (o *Objects) differing(trees Committed) ([]Committed, error) {
	before, err := o.entriesOf(trees.Before)
	if err != nil {
		return nil, err
	}
	after, err := o.entriesOf(trees.After)
	if err != nil {
		return nil, err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	names = slices.DeleteFunc(names, func(name string) bool { return before[name] == after[name] })
	slices.Sort(names)
	var pairs []Committed
	for _, name := range slices.Compact(names) {
		pairs = append(pairs, Committed{name, before[name], after[name]})
	}
	return pairs, nil
}

// entriesOf gives none for what is no tree.
func (o *Objects) entriesOf(tree Entry) (map[string]Entry, error) {
	entries := map[string]Entry{}
	if tree.Mode != modeTree {
		return entries, nil
	}
	found, err := o.object(tree.ID)
	if err != nil {
		return nil, err
	}
	idSize := len(tree.ID) / 2
	for rest := found.content; len(rest) > 0; rest = rest[idSize:] {
		var header []byte
		header, rest, _ = bytes.Cut(rest, []byte{0})
		digits, name, _ := strings.Cut(string(header), " ")
		mode, err := strconv.ParseUint(digits, 8, 32)
		isName := name != "." && !strings.Contains(name, "/") && filepath.IsLocal(name) && len(name) < maxPathBytes
		if err != nil || found.kind != "tree" || len(rest) < idSize || !isName {
			return nil, errDamaged
		}
		if len(entries) > maxCommittedFiles {
			return nil, errTooMuch
		}
		entries[name] = Entry{uint32(mode), hex.EncodeToString(rest[:idSize])}
	}
	return entries, nil
}

// Version is a file's bytes or a link's target in one commit. Its zero value is for none.
type Version struct {
	Mode    uint32
	Content []byte
}

// Version reads a path in a commit, which may be empty.
func (o *Objects) Version(commit, name string) (Version, error) {
	entry, err := o.topOf(commit)
	for part := range strings.SplitSeq(name, "/") {
		var entries map[string]Entry
		if err == nil {
			entries, err = o.entriesOf(entry)
		}
		entry = entries[part]
	}
	entry = entry.asFile()
	if err != nil || entry.Mode == 0 {
		return Version{}, err
	}
	blob, err := o.object(entry.ID)
	return Version{entry.Mode, blob.content}, err
}

// Working gives what the checkout's folder has at a committed path. A file that cannot be read has no id.
func (c Committed) Working(folder *os.Root) Entry {
	info, err := folder.Lstat(c.Path)
	if err != nil || !info.Mode().IsRegular() && info.Mode()&fs.ModeSymlink == 0 {
		return Entry{}
	}
	var content string
	entry := Entry{Mode: ModeLink}
	if info.Mode().IsRegular() {
		entry = Entry{Mode: ModeFile | uint32(info.Mode()&0o100)}.asFile()
		content, err = readIn(folder, c.Path, maxObjectBytes)
	} else {
		content, err = folder.Readlink(c.Path)
	}
	if err == nil {
		entry.ID = blobID(content, max(len(c.Before.ID), len(c.After.ID))/2)
	}
	return entry
}

func blobID(content string, size int) string {
	sum := sha1.New()
	if size == sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00%s", len(content), content)
	return hex.EncodeToString(sum.Sum(nil))
}

// EmptyTree gives the id of the tree with no files, in a repository that has ids like another.
func EmptyTree(like string) string {
	const empty = "tree 0\x00"
	if len(like) == 2*sha256.Size {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(empty)))
	}
	return fmt.Sprintf("%x", sha1.Sum([]byte(empty)))
}
