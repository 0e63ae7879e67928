package bwrap

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/host/exact"
)

// Another process locks a placeholder alone only for as long as it takes to remove it.
const (
	holdAttempts = 200
	holdPause    = 2 * time.Millisecond
)

// Reserve makes the mount points that the host lacks. Call it before the sandbox starts, and release once it is gone.
//
// Each process that needs a placeholder holds a shared lock on it, and the last to let go removes it if it is empty.
// One that a killed process left behind goes with the next command that needs it.
func (l *Layout) Reserve() (release func(), err error) {
	var held []heldFolder
	release = sync.OnceFunc(func() {
		for _, one := range slices.Backward(held) {
			one.release()
		}
	})
	reserved := map[string]file{}
	for _, want := range l.points {
		var found file
		if want.life == placeholder {
			var one heldFolder
			one, found, err = hold(want.path)
			if err == nil {
				held = append(held, one)
			}
		} else {
			found, err = want.make()
		}
		if exact.Missing(err) {
			err = ErrChanged
		}
		if err != nil {
			release()
			return nil, fmt.Errorf("making a mount point at %s: %w", want.path, err)
		}
		reserved[want.path] = found
	}
	l.reserved.Store(&reserved)
	return release, nil
}

func (want point) metBy(found file) bool {
	return found.kind == want.kind && found.target == want.target
}

// make makes a point that stays.
func (want point) make() (file, error) {
	dir, name := path.Dir(want.path), path.Base(want.path)
	parent, err := exact.Open(dir, unix.O_PATH|unix.O_DIRECTORY)
	if err != nil {
		return file{}, err
	}
	defer unix.Close(parent)
	if want.life == private {
		// The agent may have closed the folder, but cannot have swapped it.
		err = os.Chmod(dir, 0o700)
		if err != nil {
			return file{}, err
		}
		found, err := lookAt(parent, name)
		if err == nil && !want.metBy(found) {
			_ = unix.Renameat(parent, name, parent, "moved-aside-"+rand.Text())
		}
	}
	switch want.kind {
	case folder:
		err = unix.Mkdirat(parent, name, 0o755)
	case symlink:
		err = unix.Symlinkat(want.target, parent, name)
	default:
		err = unix.Mknodat(parent, name, unix.S_IFREG|0o644, 0)
	}
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return file{}, err
	}
	found, err := lookAt(parent, name)
	if err == nil && !want.metBy(found) {
		return file{}, ErrChanged
	}
	return found, err
}

// heldFolder is a locked folder and the one above it.
type heldFolder struct {
	parent, self int
	name         string
	// Whether this process made it, which counts where a file system keeps no permissions.
	made bool
}

func hold(at string) (heldFolder, file, error) {
	parent, err := exact.Open(path.Dir(at), unix.O_PATH|unix.O_DIRECTORY)
	if err != nil {
		return heldFolder{}, file{}, err
	}
	h := heldFolder{parent: parent, name: path.Base(at)}
	for range holdAttempts {
		var found file
		found, err = h.try()
		if err == nil {
			return h, found, nil
		}
		if !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.EWOULDBLOCK) {
			break
		}
		time.Sleep(holdPause)
	}
	unix.Close(parent)
	return heldFolder{}, file{}, err
}

// try makes and locks the folder. It fails with ENOENT or EWOULDBLOCK if another process is just removing it.
func (h *heldFolder) try() (file, error) {
	err := unix.Mkdirat(h.parent, h.name, placeholderMode)
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return file{}, err
	}
	h.made = err == nil
	h.self, err = unix.Openat(h.parent, h.name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return file{}, err
	}
	// Where the file system has no locks, Breached still tells if the folder goes.
	err = unix.Flock(h.self, unix.LOCK_SH|unix.LOCK_NB)
	if !errors.Is(err, unix.EWOULDBLOCK) {
		var found file
		found, err = h.inPlace()
		if err == nil {
			return found, nil
		}
	}
	unix.Close(h.self)
	return file{}, err
}

// inPlace fails unless the name still stands for the locked folder.
func (h heldFolder) inPlace() (file, error) {
	locked, err := lookAt(h.self, "")
	if err != nil {
		return file{}, err
	}
	named, err := lookAt(h.parent, h.name)
	if err == nil && !sameFile(locked, named) {
		err = unix.ENOENT
	}
	return locked, err
}

func (h heldFolder) release() {
	defer unix.Close(h.parent)
	defer unix.Close(h.self)
	if errors.Is(unix.Flock(h.self, unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return
	}
	found, err := h.inPlace()
	if err != nil || !found.standIn && !h.made {
		return
	}
	err = unix.Unlinkat(h.parent, h.name, unix.AT_REMOVEDIR)
	if errors.Is(err, unix.ENOTEMPTY) && found.standIn {
		// Someone has put it to use, so it is theirs.
		_ = unix.Fchmod(h.self, placeholderMode&^unix.S_ISVTX)
	}
}
