package facts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/remit/remit/internal/openclaw/hostfiles"
)

func TestAFolderBesideTheHomesIsOneUnlessItHoldsNoCredentials(t *testing.T) {
	root := filepath.ToSlash(t.TempDir())
	for _, folder := range []string{"projects/site", "user/.ssh"} {
		if err := os.MkdirAll(root+"/"+folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, plain := range map[string]bool{"projects": true, "user": false, "unseen": false} {
		if isPlainFolder(hostfiles.HostFile{Path: root + "/" + name, Kind: hostfiles.Home}) != plain {
			t.Errorf("%s: want plain %t", name, plain)
		}
	}
}
