package checkout

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/remit/remit/internal/hostpath"
)

// RepositoryAbove gives the top of the checkout that holds a canonical folder. It is empty if there is none, and for a
// folder that is a top itself.
func RepositoryAbove(dir string) string {
	root, _ := newScan(dir).discover()
	if root == dir {
		return ""
	}
	return root
}

// metadata is where a checkout keeps its HEAD, and where it keeps what all its worktrees share. Both are resolved.
type metadata struct{ own, shared string }

func (m metadata) linked() bool { return m.own != m.shared }

var errForeign = errors.New("its metadata lies elsewhere, and does not name this checkout")

// metadataOf follows a pointer out of the checkout only if what lies there points back. A worker could otherwise
// have another repository's files shown as its own.
func metadataOf(dir string) (metadata, error) {
	own := filepath.Join(dir, ".git")
	text, err := readFile(own)
	if named, isPointer := gitfileTarget(dir, text); err == nil && isPointer {
		own = named
	}
	own, err = resolve(own)
	found := metadata{own, own}
	if err != nil {
		return found, err
	}
	_, err = os.Lstat(filepath.Join(own, "HEAD"))
	if err != nil {
		return found, err
	}
	text, err = readFile(filepath.Join(own, "commondir"))
	if err == nil {
		found.shared, err = resolve(from(own, pathIn(text)))
	}
	if err != nil && !absent(err) {
		return found, err
	}
	ownFits := hostpath.Contains(dir, own) || worktreeOf(own) == dir || configuredTreeOf(own) == dir
	sharedFits := !found.linked() || hostpath.Contains(dir, found.shared) ||
		filepath.Dir(own) == filepath.Join(found.shared, "worktrees")
	if !ownFits || !sharedFits {
		return found, errForeign
	}
	return found, nil
}

// worktreeOf gives the folder that a linked worktree's metadata names.
func worktreeOf(gitDir string) string {
	text, err := readFile(filepath.Join(gitDir, "gitdir"))
	if err != nil {
		return ""
	}
	folder, _ := filepath.Split(from(gitDir, pathIn(text)))
	tree, _ := resolve(folder) // one that leads nowhere is no checkout's
	return tree
}

// configuredTreeOf gives the folder that a submodule's metadata names.
func configuredTreeOf(gitDir string) string {
	text, _ := readFile(filepath.Join(gitDir, "config"))
	settings, _ := newScan(gitDir).parse(text) // one that cannot be read names none
	named := settings.Section("core").Option("worktree")
	if named == "" {
		return ""
	}
	tree, _ := resolve(from(gitDir, named))
	return tree
}

// openRoot never waits, as it would for a FIFO under the folder's own name.
func openRoot(dir string) (*os.Root, error) { return os.OpenRoot(from(dir, ".")) }

// openIn is [openRegular] for a file that no link may lead out of its root.
func openIn(root *os.Root, name string) (file *os.File, info os.FileInfo, err error) {
	info, err = root.Stat(name)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errNotRegular
	}
	file, err = root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err = file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, nil, errNotRegular
	}
	return file, info, nil
}

func readIn(root *os.Root, name string, most int64) (string, error) {
	file, info, err := openIn(root, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info.Size() > most {
		return "", errTooMuch
	}
	return readUpTo(file, info.Size())
}

func listIn(root *os.Root, name string, most int) ([]os.DirEntry, error) {
	folder, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(most + 1)
	switch {
	case errors.Is(err, io.EOF):
		return nil, nil
	case len(entries) > most:
		return nil, errTooMuch
	}
	return entries, err
}
