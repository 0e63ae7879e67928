package checkout

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// open opens a checkout with go-git. Its PlainOpen would wait on a FIFO, read a file of any size
// and refuse sound checkouts, so it is handed a guarded file system and the config as scanned.
func (s *scan) open(gitDir, tree string) (*git.Worktree, error) {
	settings := config.NewConfig()
	if scanned := s.settings[gitDir]; scanned != nil {
		// go-git refuses every extension, though none changes how HEAD or .gitmodules is read.
		settings.Raw.Sections = slices.Clone(scanned.Sections)
		settings.Raw.RemoveSection("extensions")
	}
	files := guardedFiles{osfs.Default, s}
	store := filesystem.NewStorage(chroot.New(files, gitDir), cache.NewObjectLRU(0))
	repository, err := git.Open(storage{store, settings}, chroot.New(files, tree))
	if err != nil {
		return nil, err
	}
	return repository.Worktree()
}

// storage spares a config go-git's validation, which refuses much that Git itself writes, such as
// a negative refspec or rebase = merges.
type storage struct {
	*filesystem.Storage
	settings *config.Config
}

func (s storage) Config() (*config.Config, error) { return s.settings, nil }

// guardedFiles holds go-git to the scan's limits, and keeps it inside the folder.
type guardedFiles struct {
	billy.Basic
	scan *scan
}

func (g guardedFiles) Open(path string) (billy.File, error) {
	text, err := g.scan.load(path)
	if err == nil && strings.HasSuffix(path, ".gitmodules") {
		text, err = g.scan.respell(text)
	}
	if err != nil {
		return nil, err
	}
	return textFile{name: path, text: strings.NewReader(text)}, nil
}

// textFile is a file that has been read. go-git calls none of its other methods to open a checkout.
type textFile struct {
	billy.File
	name string
	text io.Reader
}

func (f textFile) Name() string               { return f.name }
func (f textFile) Read(p []byte) (int, error) { return f.text.Read(p) }
func (textFile) Close() error                 { return nil }

var errUnparsed = errors.New("cannot be parsed")

// parsing runs go-git's config parser, which panics on some bad escapes, and whose errors can
// quote a value.
func parsing(parse func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errUnparsed
		}
	}()
	if parse() != nil {
		return errUnparsed
	}
	return nil
}
