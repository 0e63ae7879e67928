package exclusive

import (
	"os"
	"path"

	"github.com/remit/remit/internal/fileowner"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/backup"
)

// folders are those that a session may make or add to, parents included.
func (s *Session) folders() []string {
	var folders []string
	for _, name := range append([]string{s.state.GuardFile(), backup.Dir + "/*"}, statedir.WritableDBs...) {
		for name = path.Dir(name); name != "."; name = path.Dir(name) {
			folders = append(folders, name)
		}
	}
	return folders
}

func (s *Session) listFolders() map[string]bool {
	names := map[string]bool{}
	for _, folder := range s.folders() {
		entries, _ := os.ReadDir(s.state.Path(folder)) // it need not exist
		for _, entry := range entries {
			names[folder+"/"+entry.Name()] = true
		}
	}
	return names
}

// giveNewFiles also takes the folders themselves and the guard, which a run that was killed
// between making one and giving it away has left to root.
func (s *Session) giveNewFiles() error {
	var trees []string
	for name := range s.listFolders() {
		if !s.before[name] {
			trees = append(trees, name)
		}
	}
	return fileowner.GiveBack(s.state.Dir, append(s.folders(), s.state.GuardFile()), trees)
}
