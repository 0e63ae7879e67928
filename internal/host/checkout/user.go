package checkout

import (
	"os"
	"path/filepath"
	"slices"
)

// User is the host's user, whose Git settings count in every repository. The zero value has none.
type User struct {
	Home    string   `json:"home,omitempty"`
	Configs []string `json:"configs,omitempty"` // existing or not
}

// UserOf keeps the usual places beside those that the variables name, since the user's shell may not have them set.
func UserOf(home string, env map[string]string) User {
	user := User{Home: home}
	for _, path := range []string{
		filepath.Join(home, ".gitconfig"), filepath.Join(home, ".config", "git", "config"),
		filepath.Join(env["XDG_CONFIG_HOME"], "git", "config"), env["GIT_CONFIG_GLOBAL"], env["GIT_CONFIG_SYSTEM"],
	} {
		if filepath.IsAbs(path) && path != os.DevNull && !slices.Contains(user.Configs, path) {
			user.Configs = append(user.Configs, path)
		}
	}
	return user
}

// Places gives the user's configs with all that they include, and the folders of hooks that they name.
func (u User) Places() (configs, hookFolders []string) {
	s := u.settingsFor("")
	return slices.Concat(u.Configs, s.configFiles), s.hookFolders
}

// Guarded lists the files and folders, besides those of a fixed name, whose content decides what Git runs in a folder.
func (u User) Guarded(dir string) []string {
	own := u.programScan(dir)
	own.checkoutsOf(dir)
	inner := newScan(dir)
	inner.skipsData = true
	u.inspect(inner)
	var places []string
	for _, s := range []*scan{own, u.settingsFor(dir), inner} {
		for _, path := range slices.Concat(s.configFiles, s.hookFolders, s.scripts) {
			target, _ := resolve(path) // one that leads nowhere is guarded by its name
			places = append(places, filepath.Clean(path), target)
		}
	}
	slices.Sort(places)
	return slices.DeleteFunc(slices.Compact(places), func(path string) bool { return path == "" })
}

// settingsFor reads the user's configs as Git does in a working tree, or in none.
func (u User) settingsFor(tree string) *scan {
	s := u.programScan(tree)
	for _, file := range u.Configs {
		s.config(file, tree, 0)
	}
	return s
}
