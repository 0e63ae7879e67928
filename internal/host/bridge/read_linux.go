package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

func statOf(n *node) (*Stat, error) {
	stat := &Stat{Type: "other", Size: n.info.Size, MtimeMs: float64(n.info.Mtim.Nano()) / 1e6}
	switch n.kind {
	case 0:
		return nil, unix.ENOENT
	case unix.S_IFREG:
		stat.Type = "file"
	case unix.S_IFDIR:
		stat.Type = "directory"
	}
	return stat, nil
}

func (o *operation) read(n *node) ([]byte, error) {
	if err := plainFile(n); err != nil {
		return nil, err
	}
	if err := soleName(n); err != nil && !sharedByDesign(n) {
		return nil, err
	}
	limit := int64(MaxFileBytes)
	if o.MaxBytes != nil {
		limit = min(limit, *o.MaxBytes)
	}
	if n.info.Size > limit {
		return nil, TooLarge(limit)
	}
	file, err := n.reopen(os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, n.info.Size+bytes.MinRead))
	size, err := content.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, TooLarge(limit)
	}
	return content.Bytes(), err
}

// Package managers and Git fill these folders with hard links to a store of theirs.
var linkedFromStore = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/(node_modules|site-packages|\.git/objects)/`)
})

// sharedByDesign is true for a file whose other names are to be expected, and that its mode does not keep secret.
func sharedByDesign(n *node) bool {
	expected := n.mount.Kind == input.MountSystem || linkedFromStore().MatchString(n.path)
	return expected && n.info.Mode&unix.S_IROTH != 0
}

// list leaves out what is hidden, of which a command would see the name.
func (o *operation) list(n *node) ([]Entry, error) {
	if n.absent() {
		return nil, unix.ENOENT
	}
	if n.kind != unix.S_IFDIR {
		return nil, unix.ENOTDIR
	}
	isFolder, err := onDisk(n)
	if err != nil {
		return nil, err
	}
	for _, mount := range o.walls.Mounts {
		if !mount.Shows() && path.Dir(mount.Path) == n.path {
			delete(isFolder, path.Base(mount.Path))
		}
	}
	for _, name := range o.namesFromWalls(n) {
		kept := len(o.opened)
		child, err := o.step(n, name)
		if err == nil && !child.absent() {
			isFolder[name] = child.kind == unix.S_IFDIR
		}
		o.closeFrom(kept)
	}
	var entries []Entry
	for _, name := range slices.Sorted(maps.Keys(isFolder)) {
		entries = append(entries, Entry{name, isFolder[name]})
	}
	return entries, nil
}

// namesFromWalls gives the names in a folder that lead to a mount or a link.
func (o *operation) namesFromWalls(folder *node) (names []string) {
	for _, shown := range o.shownBelow(folder.path, func(input.Mount) bool { return true }) {
		names = append(names, nameTowards(folder.path, shown))
	}
	return slices.Compact(names)
}

// onDisk says of each name that the host has in a folder whether it is a folder too.
func onDisk(n *node) (map[string]bool, error) {
	isFolder := map[string]bool{}
	if n.fd == none {
		return isFolder, nil
	}
	if err := outsideKernel(n); err != nil {
		return nil, err
	}
	folder, err := n.reopen(os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(maxEntries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(entries) > maxEntries {
		return nil, tooMany(n)
	}
	for _, entry := range entries {
		isFolder[entry.Name()] = entry.IsDir()
	}
	return isFolder, nil
}

func tooMany(folder *node) error {
	return refusal(unix.E2BIG, folder.path, fmt.Sprintf("has more than %d entries", maxEntries))
}
