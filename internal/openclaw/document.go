package openclaw

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadJSON5 reads a file that a person typed, and returns its value as encoding/json would give it.
func ReadJSON5(path string, limit int64) (any, error) {
	text, err := ReadText(path, limit)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if strings.TrimSpace(text) == "" {
		return nil, &ConfigError{File: path, Message: "is empty"}
	}
	value, fault := parseJSON5(path, text)
	if fault != nil {
		return nil, fault
	}
	root := newNode(value, path, 0)
	if root == nil {
		return nil, &ConfigError{File: path, Message: "nests too deeply"}
	}
	return root.plain(), nil
}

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
