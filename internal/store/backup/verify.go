package backup

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Verify fails unless every copy is as the manifest describes it.
func (b Backup) Verify() error {
	err := b.Problem
	for _, file := range b.Files {
		if err == nil && file.Copy != "" {
			err = b.read(file, io.Discard)
		}
	}
	if err != nil {
		return fmt.Errorf("backup %s cannot be used: %w", b.ID, err)
	}
	return nil
}

func (b Backup) read(file File, into io.Writer) error {
	source, err := openRegular(filepath.Join(b.Folder, file.Copy))
	if err != nil {
		return err
	}
	defer source.Close()
	sum := sha256.New()
	size, err := io.Copy(io.MultiWriter(sum, into), source)
	if err == nil && (size != file.Size || fmt.Sprintf("%x", sum.Sum(nil)) != file.SHA256) {
		return fmt.Errorf("%s does not match its checksum", file.Copy)
	}
	return err
}

func openRegular(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", filepath.Base(path))
	}
	return os.Open(path)
}
