package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/remit/remit/internal/fileowner"
)

// Lock takes the lock by which the writers of a file take turns, and makes its folder, but none above that.
func Lock(ctx context.Context, path string, wait time.Duration) (unlock func(), err error) {
	folder := filepath.Dir(path)
	like, err := os.Stat(filepath.Dir(folder))
	if err == nil {
		err = fileowner.Mkdir(folder, like)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(private))
	_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	if err == nil {
		err = fileowner.Give(path, like)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("lock %s: %w", path, err), lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

// OpenLines opens a private file for [AppendLine]. A link in its place cannot lead the write out of its folder.
func OpenLines(path string) (*os.File, error) {
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	like, err := folder.Stat(".")
	if err != nil {
		return nil, err
	}
	file, err := folder.OpenFile(filepath.Base(path), os.O_RDWR|os.O_APPEND|os.O_CREATE, private)
	if err != nil {
		return nil, err
	}
	if err := fileowner.Give(path, like); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// AppendLine first ends a line that a killed writer left unfinished.
func AppendLine(file *os.File, line []byte) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], info.Size()-1); err == nil && last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(line)
	return err
}
