package folder

import (
	"bufio"
	"bytes"
	"crypto/sha1" //nolint:gosec // only its size is used
	"crypto/sha256"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/host/checkout"
)

const (
	maxTextBytes  = 256 << 10
	maxIndexBytes = 256 << 20
	maxGitEntries = 1000
)

// source is an open directory from which Git's own files are read. One that cannot be read counts as empty.
type source struct {
	ignores *ignores
	file    *os.File
}

func (s source) excepts(name string) bool {
	return s.ignores.area.excepts(filepath.Join(s.file.Name(), name))
}

func (s source) has(name string) bool {
	return !s.excepts(name) && checkpoint.StatAt(s.file, name).Stamp != checkpoint.Stamp{}
}

func (s source) open(name string) (io.ReadCloser, error) {
	if s.excepts(name) {
		return nil, fs.ErrPermission
	}
	return checkpoint.OpenFileAt(s.file, name)
}

func (s source) text(name string) string {
	file, err := s.open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxTextBytes))
	return string(text)
}

// repository is what a checkout's own folder says of what is ignored.
type repository struct {
	ignores        *ignores
	gitDir, common string
	// The hashes of the paths in the index, and of the folders above them. It is nil until it is needed.
	tracked map[uint64]struct{}
}

func openRepository(tree source) *repository {
	r := &repository{ignores: tree.ignores, gitDir: filepath.Join(tree.file.Name(), gitName)}
	if target, isPointer := strings.CutPrefix(tree.text(gitName), "gitdir: "); isPointer {
		r.gitDir = resolve(tree.file.Name(), target)
	}
	r.common = resolve(r.gitDir, r.text(r.gitDir, "commondir"))
	return r
}

func resolve(dir, line string) string {
	path := strings.TrimRight(line, "\r\n")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func (r *repository) in(dir string, read func(source)) {
	if r.ignores.area.excepts(dir) {
		return
	}
	if opened, err := checkpoint.OpenDir(dir); err == nil {
		defer opened.Close()
		read(source{r.ignores, opened})
	}
}

func (r *repository) text(dir, name string) (text string) {
	r.in(dir, func(s source) { text = s.text(name) })
	return text
}

func (r *repository) excludes() string { return r.text(filepath.Join(r.common, "info"), "exclude") }

// tracks reports whether the index has a path, or one below it.
func (r *repository) tracks(path string) bool {
	if r == nil {
		return false
	}
	if r.tracked == nil {
		r.tracked = map[uint64]struct{}{}
		r.in(r.gitDir, r.readIndexes)
	}
	_, found := r.tracked[maphash.String(pathSeed, path)]
	return found
}

var pathSeed = maphash.MakeSeed()

func (r *repository) track(path []byte, _ uint32) error {
	for end := len(path); end > 0; end = bytes.LastIndexByte(path[:end], '/') {
		known := len(r.tracked)
		r.tracked[maphash.Bytes(pathSeed, path[:end])] = struct{}{}
		if len(r.tracked) == known {
			break
		}
		r.ignores.tracked++
	}
	if r.ignores.tracked > maxTrackedInAll {
		return errTooMany
	}
	return nil
}

var longHashes = regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`)

func (r *repository) readIndexes(gitDir source) {
	hashSize := sha1.Size
	if longHashes.MatchString(r.text(r.common, "config")) {
		hashSize = sha256.Size
	}
	names, _ := readNames(gitDir.file, maxGitEntries)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "sharedindex.") })
	for _, name := range append([]string{"index"}, names...) {
		file, err := gitDir.open(name)
		if err != nil {
			continue
		}
		index := bufio.NewReaderSize(io.LimitReader(file, maxIndexBytes), 64<<10)
		// What comes before a fault in an index still counts.
		_ = checkout.IndexEntries(index, hashSize, r.track)
		_ = file.Close()
	}
}
