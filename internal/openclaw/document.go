package openclaw

import "strings"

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
