package bwrap

import (
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/exact"
)

// placeholderMode marks a folder as a placeholder, for every remit process and from the moment at which it is made.
const placeholderMode = unix.S_ISVTX | 0o700

var (
	thisUser   = sync.OnceValue(os.Geteuid)
	thisGroups = sync.OnceValue(func() []int {
		groups, _ := os.Getgroups()
		return append(groups, os.Getegid())
	})
)

// look tells what a path names. One with a symbolic link on the way is absent.
func look(path string) (file, error) {
	fd, err := exact.Open(path, unix.O_PATH)
	switch {
	case exact.Missing(err):
		return file{}, nil
	case errors.Is(err, unix.EACCES):
		return file{kind: barred}, nil
	case err != nil:
		return file{}, &os.PathError{Op: "openat2", Path: path, Err: err}
	}
	defer unix.Close(fd)
	found, err := lookAt(fd, "")
	if err != nil {
		return file{}, &os.PathError{Op: "statx", Path: path, Err: err}
	}
	return found, nil
}

// disk looks at each path once, and as bubblewrap would. Root's sandbox has no power over the folders of others.
type disk map[string]file

func (d disk) look(name string) (file, error) {
	found, known := d[name]
	if known {
		return found, nil
	}
	if name != "/" && thisUser() == 0 {
		parent, err := d.look(path.Dir(name))
		switch {
		case err != nil:
			return file{}, err
		case parent.closed || parent.kind == barred:
			return file{kind: barred}, nil
		case parent.kind != folder:
			return file{}, nil
		}
	}
	found, err := look(name)
	if err == nil {
		d[name] = found
	}
	return found, err
}

// lookAt tells what an open folder has under a name, or with no name what the descriptor itself is.
func lookAt(fd int, name string) (file, error) {
	stat, err := exact.Stat(fd, name)
	if err != nil {
		return file{}, err
	}
	found := file{
		kind:   special,
		device: unix.Mkdev(stat.Dev_major, stat.Dev_minor),
		inode:  stat.Ino,
		born:   exact.Born(stat),
		own:    int(stat.Uid) == thisUser(),
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		found.kind = regular
	case unix.S_IFDIR:
		found.kind = folder
		found.standIn = found.own && stat.Mode&^(unix.S_IFMT|unix.S_ISGID) == placeholderMode
		found.closed = thisUser() == 0 && !searchable(stat)
	case unix.S_IFLNK:
		target := make([]byte, unix.PathMax)
		length, err := unix.Readlinkat(fd, name, target)
		if err != nil {
			return file{}, err
		}
		found.kind, found.target = symlink, string(target[:length])
	}
	return found, nil
}

// searchable goes by a folder's permissions alone, as the kernel does for a root that has no capabilities.
func searchable(stat unix.Statx_t) bool {
	switch {
	case int(stat.Uid) == thisUser():
		return stat.Mode&unix.S_IXUSR != 0
	case slices.Contains(thisGroups(), int(stat.Gid)):
		return stat.Mode&unix.S_IXGRP != 0
	}
	return stat.Mode&unix.S_IXOTH != 0
}

func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }

type folderEntry struct {
	name string
	file
}

var errTooManyEntries = errors.New("it has too many entries")

// listFolder gives a folder's entries in the order of their names. It reads no more of them than the limit allows.
func listFolder(path string, limit int) ([]folderEntry, error) {
	fd, err := exact.Open(path, unix.O_RDONLY|unix.O_DIRECTORY)
	if exact.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(fd), path)
	defer dir.Close()
	names, err := dir.Readdirnames(max(limit, 0) + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(names) > limit {
		return nil, errTooManyEntries
	}
	slices.Sort(names)
	entries := make([]folderEntry, 0, len(names))
	for _, name := range names {
		found, err := lookAt(fd, name)
		if errors.Is(err, unix.EACCES) {
			return nil, err
		}
		// What has just gone, or is a broken mount, is left out.
		if err == nil {
			entries = append(entries, folderEntry{name, found})
		}
	}
	return entries, nil
}
