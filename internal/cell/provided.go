package cell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
)

// plainFolders keeps what OpenClaw provides only if it is a folder, and no link in the working folder leads to it or
// to its place. The session can make such links at any moment, so none of them is ever resolved.
func plainFolders(own input.SessionFolders, provided []input.Alias) (kept []input.Alias) {
	for _, alias := range provided {
		path, _, plainPath := placeOf(own, alias.Path)
		target, inWork, plainTarget := placeOf(own, alias.Target)
		if !inWork {
			target = hostpath.Canon(target)
		}
		info, err := os.Lstat(target)
		if plainPath && plainTarget && err == nil && info.IsDir() {
			kept = append(kept, input.Alias{Path: path, Target: target})
		}
	}
	return kept
}

// placeOf spells a path in the working folder as the host has that folder.
func placeOf(own input.SessionFolders, path string) (place string, inWork, plain bool) {
	path = filepath.Clean(path)
	for _, work := range []string{own.WorkSpelling, own.Work} {
		if below, found := strings.CutPrefix(path, work+"/"); found {
			return filepath.Join(own.Work, below), true, hasOnlyFolders(own.Work, below)
		}
	}
	return path, false, filepath.IsAbs(path)
}

// hasOnlyFolders reports whether each part of a path below a folder is a folder itself, as far as it exists.
func hasOnlyFolders(folder, below string) bool {
	for part := range strings.SplitSeq(below, "/") {
		folder = filepath.Join(folder, part)
		info, err := os.Lstat(folder)
		if err != nil {
			return errors.Is(err, fs.ErrNotExist)
		}
		if !info.IsDir() {
			return false
		}
	}
	return true
}
