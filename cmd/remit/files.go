package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/remit/remit/internal/workboard"
)

// maxInputFile is far above any limit of the board, and ends a read of something endless.
const maxInputFile = 4 << 20

func readInputFile(stdin io.Reader, path string) ([]byte, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	content, err := io.ReadAll(io.LimitReader(stdin, maxInputFile+1))
	if len(content) > maxInputFile {
		return nil, &workboard.Refusal{Message: fmt.Sprintf("%s is larger than %d MiB", path, maxInputFile>>20)}
	}
	return content, err
}

// writeNewFile makes a private file, replaces none, and leaves no part of one behind.
func writeNewFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
