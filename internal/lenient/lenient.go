// Package lenient reads what other programs and people wrote, as far as it can be read.
package lenient

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	jsonv1 "github.com/go-json-experiment/json/v1"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// JSON is the dialect of the older encoding/json. It reads what other programs wrote, whose keys may repeat or
// differ in case and whose text may not be UTF-8, and it is that of remit's stored formats.
var JSON = jsonv1.DefaultOptionsV1()

// ReadText reads a regular file of at most limit bytes as UTF-8, or as the UTF-16 that its byte order mark names.
func ReadText(path string, limit int64) (string, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > limit:
		return "", fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(text), err
}

// NamesIn lists what a folder holds. One that is absent or cannot be read holds nothing.
func NamesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// FollowLinks resolves as much of a path as exists.
func FollowLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(FollowLinks(parent), filepath.Base(path))
	}
	return path
}
