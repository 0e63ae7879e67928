package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const maxSuppressionsBytes = 4 << 20

// SuppressionsFile is where a state directory keeps its suppressions.
const SuppressionsFile = statedir.RemitDir + "/suppressions.json5"

// DefaultSuppressions reads the suppressions of a state directory, which need not have any.
func DefaultSuppressions(stateDir string) (Suppressions, error) {
	file := filepath.Join(stateDir, SuppressionsFile)
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		return Suppressions{}, nil
	}
	return ReadSuppressions(file)
}

// ReadSuppressions reads a file of suppressions. Its error names every faulty entry.
func ReadSuppressions(file string) (Suppressions, error) {
	value, err := configdoc.ReadJSON5(file, maxSuppressionsBytes)
	if err != nil {
		return Suppressions{}, err
	}
	list, err := suppressionList(value)
	if err != nil {
		return Suppressions{}, fmt.Errorf("%s: %w", file, err)
	}
	s := Suppressions{file: file, entries: make([]Suppression, len(list))}
	var faults []error
	for i, item := range list {
		if err := readSuppression(item, &s.entries[i]); err != nil {
			name := fmt.Sprint("entry ", i+1)
			if code := s.entries[i].Code; code != "" {
				name += " (" + code + ")"
			}
			faults = append(faults, fmt.Errorf("%s: %s: %w", file, name, err))
		}
	}
	return s, errors.Join(faults...)
}

func suppressionList(value any) ([]any, error) {
	top, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if key != "version" && key != "suppressions" {
			return nil, fmt.Errorf("unknown key %q; the keys are version and suppressions", key)
		}
	}
	version, versioned := top["version"].(float64)
	list, listed := top["suppressions"].([]any)
	switch {
	case versioned && version != 1:
		return nil, fmt.Errorf("it has version %v, and this remit reads version 1", version)
	case !versioned || !listed:
		return nil, errors.New("it must have the form {version: 1, suppressions: [...]}")
	}
	return list, nil
}

func readSuppression(item any, s *Suppression) (err error) {
	entry, ok := item.(map[string]any)
	if !ok {
		return errors.New("it must be an object with code, reason and expires")
	}
	s.Code, _ = entry["code"].(string)
	fields := map[string]*string{
		"code": &s.Code, "subject": &s.Subject, "path": &s.Path,
		"fingerprint": &s.Fingerprint, "reason": &s.Reason, "expires": &s.Expires,
	}
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		field := fields[key]
		if field == nil {
			return fmt.Errorf("unknown key %q; the keys are code, subject, path, fingerprint, reason and expires", key)
		}
		// An empty selector would otherwise match everything.
		text, _ := entry[key].(string)
		*field = strings.TrimSpace(text)
		if *field == "" {
			return fmt.Errorf("%s must be text in quotes, and not empty", key)
		}
	}
	for _, key := range []string{"code", "reason", "expires"} {
		if *fields[key] == "" {
			return fmt.Errorf("%s is required", key)
		}
	}
	if s.Path != "" {
		if !filepath.IsAbs(s.Path) && !os.IsPathSeparator(s.Path[0]) {
			return fmt.Errorf("path %q must be absolute, as the report prints it", s.Path)
		}
		s.Path = filepath.Clean(s.Path)
	}
	s.Fingerprint = strings.ToLower(s.Fingerprint)
	s.Expires, err = expiryDate(s.Expires)
	return err
}

// expiryDate takes only spellings in which day and month cannot be mistaken for each other.
func expiryDate(text string) (string, error) {
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
	} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("expires %q is ambiguous or not a day; write it as YYYY-MM-DD", text)
}
