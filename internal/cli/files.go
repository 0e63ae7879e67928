package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/remit/remit/internal/board"
)

// maxInputFile is far above any limit of the board, and ends a read of something endless.
const maxInputFile = 4 << 20

func readInputFile(stdin io.Reader, path string) ([]byte, error) {
	if path == "-" {
		return readAtMost(stdin, path, maxInputFile)
	}
	return readFile(path, maxInputFile)
}

func readFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAtMost(file, path, limit)
}

func readAtMost(r io.Reader, name string, limit int) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(content) > limit {
		return nil, &board.Refusal{Message: fmt.Sprintf("%s is larger than %d MiB", name, limit>>20)}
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
