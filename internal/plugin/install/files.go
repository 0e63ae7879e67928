package install

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed files/*.json files/*.js
var embedded embed.FS

// shipped holds the plugin's files, at its root. fs.Sub fails only on a malformed name.
var shipped, _ = fs.Sub(embedded, "files")

// outdatedFiles lists the plugin's files that dir lacks or holds in another version.
func outdatedFiles(dir string) ([]string, error) {
	entries, err := fs.ReadDir(shipped, ".")
	names := []string{}
	for _, entry := range entries {
		want, err := fs.ReadFile(shipped, entry.Name())
		if err != nil {
			return nil, err
		}
		if have, err := os.ReadFile(filepath.Join(dir, entry.Name())); err != nil || !bytes.Equal(have, want) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
