package bridge

import (
	"context"
	"errors"
	"fmt"
	"path"

	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

// operation is the work on one request.
type operation struct {
	*Bridge
	Request
	opened []int
}

// Do does one operation. A refusal, and whatever the file system objects to, is an [*Error].
func (b *Bridge) Do(ctx context.Context, request Request) (Result, error) {
	if b.walls.Problem != "" {
		return Result{}, &Error{Code: "EACCES", Message: "remit refused this: " + b.walls.Problem}
	}
	o := &operation{Bridge: b, Request: request}
	defer o.closeFrom(0)
	result, err := o.do(ctx)
	if err != nil {
		return Result{}, o.worded(err)
	}
	return result, nil
}

func (o *operation) do(ctx context.Context) (Result, error) {
	onLinkItself := o.Op == OpCreate || o.Op == OpRemove || o.Op == OpRename
	target, err := o.resolve(o.Path, !onLinkItself)
	if err != nil {
		return Result{}, err
	}
	result := Result{Path: target.path}
	switch o.Op {
	case OpStat:
		result.Stat, err = statOf(target)
	case OpRead:
		result.Data, err = o.read(target)
	case OpList:
		result.Entries, err = o.list(target)
	case OpWrite:
		err = o.write(ctx, target)
	case OpMkdir:
		err = o.mkdir(ctx, target)
	case OpCreate:
		err = o.create(ctx, target)
	case OpRemove:
		err = o.remove(ctx, target)
	case OpRename:
		err = o.rename(ctx, target)
	default:
		err = fmt.Errorf("there is no file operation %.40q", o.Op)
	}
	return result, err
}

// access is what the operation needs of its path.
func (o *operation) access() string {
	if o.Op == OpStat || o.Op == OpRead || o.Op == OpList {
		return input.MountRead
	}
	return input.MountWrite
}

// worded puts an error of the system as Node does, and with no path of the host's.
func (o *operation) worded(err error) error {
	errno, ok := errors.AsType[unix.Errno](err)
	if !ok {
		return err
	}
	code := unix.ErrnoName(errno)
	return &Error{Code: code, Message: fmt.Sprintf("%s: %v, %s '%.4096s'", code, errno, o.Op, o.Path)}
}

// open gives a descriptor that only names a file, so even a device or a FIFO notices nothing. It follows no link.
func (o *operation) open(folder int, name string, flags int) (int, error) {
	for {
		fd, err := unix.Openat(folder, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC|flags, 0)
		if err == nil {
			o.opened = append(o.opened, fd)
		}
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// openHostFolder fails if there is a link anywhere on the way.
func (o *operation) openHostFolder(canonical string) (int, error) {
	if !path.IsAbs(canonical) {
		return none, unix.EINVAL
	}
	if canonical == "/" {
		return o.open(unix.AT_FDCWD, "/", unix.O_DIRECTORY)
	}
	above, err := o.openHostFolder(path.Dir(canonical))
	if err != nil {
		return none, err
	}
	return o.open(above, path.Base(canonical), unix.O_DIRECTORY)
}

// closeFrom closes all but the first descriptors that were opened.
func (o *operation) closeFrom(kept int) {
	for _, fd := range o.opened[kept:] {
		_ = unix.Close(fd) // nothing was written through it
	}
	o.opened = o.opened[:kept]
}
