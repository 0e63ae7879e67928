package cell

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// toolFolders are where tools write their caches and settings. A link to one that is read-only would break them.
var toolFolders = []string{
	"go", ".cache", ".config", ".local", ".local/share", ".local/state", ".local/bin", ".cargo", ".npm", ".bun", ".deno",
	".yarn", ".m2", ".gradle", ".gem", ".nuget", ".dotnet",
}

// furnishing is what a command finds in ~.
type furnishing struct {
	// links lead to the entries of the same names in the user's home.
	links []string
	// setAside has what was in the way of a link, and its new name.
	setAside [][2]string
}

// furnishHome makes ~ lead to what the session has of the user's home, and tells Git who commits.
func (c *Cell) furnishHome(has reach) (done furnishing) {
	home, err := os.OpenRoot(c.home)
	if err != nil {
		return done
	}
	defer home.Close()
	wanted := c.homeLinks(has)
	entries, _ := fs.ReadDir(home.FS(), ".")
	for _, entry := range entries {
		if name := entry.Name(); entry.Type() == fs.ModeSymlink && !slices.Contains(wanted, name) {
			if c.isLinked(home, name) {
				_ = home.Remove(name)
			}
		}
	}
	for _, name := range wanted {
		_ = home.MkdirAll(path.Dir(name), 0o700)
		link := func() bool { return home.Symlink(path.Join(c.userHome, name), name) == nil || c.isLinked(home, name) }
		if !link() {
			// The session's own file would otherwise pass for the user's, and swallow all that is written to it.
			aside := name + ".own-" + rand.Text()[:6]
			if home.Rename(name, aside) != nil {
				continue
			}
			done.setAside = append(done.setAside, [2]string{name, aside})
			link()
		}
		done.links = append(done.links, name)
	}
	c.writeGitConfig(home)
	makeGitTemplate(home)
	return done
}

func (c *Cell) isLinked(home *os.Root, name string) bool {
	target, _ := home.Readlink(name)
	return target == path.Join(c.userHome, name)
}

// brokenLinks gives those that a command has removed or replaced.
func (c *Cell) brokenLinks(links []string) []string {
	home, err := os.OpenRoot(c.home)
	if err != nil {
		return nil
	}
	defer home.Close()
	return slices.DeleteFunc(slices.Clone(links), func(name string) bool { return c.isLinked(home, name) })
}

// homeLinks names what is to be linked. That is each entry at the top of the user's home that the session has, or
// has a part of. Among the dot-folders and those of tools, it is only what a grant names.
func (c *Cell) homeLinks(has reach) (names []string) {
	isForTools := func(top string) bool { return strings.HasPrefix(top, ".") || slices.Contains(toolFolders, top) }
	if showsHost(has.over(c.userHome)) {
		for _, top := range lenient.NamesIn(c.userHome) {
			if !isForTools(top) && has.over(path.Join(c.userHome, top)).Shows() {
				names = append(names, top)
			}
		}
	}
	add := func(spelling string, mount input.Mount) {
		name, inHome := strings.CutPrefix(spelling, c.userHome+"/")
		top, _, _ := strings.Cut(name, "/")
		switch {
		case !inHome || !isGiven(mount):
		case !isForTools(top):
			names = append(names, top)
		case mount.Access == input.MountWrite || !slices.Contains(toolFolders, name):
			names = append(names, name)
		}
	}
	for _, mount := range has.Mounts {
		add(mount.Path, mount)
	}
	for _, link := range has.Links {
		add(link.Path, has.over(link.Target))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isGiven is true of a workspace or a grant, and not of what every sandbox has or what guards a part of those.
func isGiven(mount input.Mount) bool {
	others := []string{input.MountSystem, input.MountPrivate, input.MountProvided, input.MountGit, input.MountProgram}
	return mount.Shows() && !slices.Contains(others, mount.Kind)
}

const (
	gitConfig         = ".gitconfig"
	maxGitConfigBytes = 64 << 10
	gitTemplate       = ".git-template"
	// With these, switching to a branch and pushing it need no write to a checkout's config, which is read-only.
	gitHabits = "[branch]\n\tautoSetupMerge = false\n[push]\n\tdefault = current\n"
	// Git would otherwise commit OpenClaw's skills, and fail to stash or clean them away.
	gitExcludes = gitTemplate + "/info/exclude"
	gitIgnores  = "[core]\n\texcludesFile = ~/" + gitExcludes + "\n"
)

// makeGitTemplate has Git mark each repository that a command makes, whose config the agent may then change.
func makeGitTemplate(home *os.Root) {
	if _, err := home.Lstat(gitExcludes); err == nil {
		return
	}
	_ = home.MkdirAll(gitTemplate+"/hooks", 0o755)
	_ = home.MkdirAll(gitTemplate+"/info", 0o755)
	replace(home, gitTemplate+"/config", checkout.MadeInsideConfig)
	replace(home, gitExcludes, "**/"+statedir.SandboxSkills+"/\n")
}

// writeGitConfig leaves alone a file that the session has changed.
func (c *Cell) writeGitConfig(home *os.Root) {
	user := checkout.UserOf(c.state.UserHome, c.state.Env)
	text := sealed(gitHabits + gitIgnores + user.HarmlessConfig(c.agent, c.agent+"@openclaw.invalid"))
	if info, err := home.Lstat(gitConfig); err == nil {
		if !info.Mode().IsRegular() {
			return
		}
		present := readSmall(home, gitConfig)
		if _, body, _ := strings.Cut(present, "\n"); present == text || present != sealed(body) {
			return
		}
	}
	replace(home, gitConfig, text)
}

// replace opens nothing that the session can have put there.
func replace(home *os.Root, name, text string) {
	fresh := name + "." + rand.Text()
	if home.WriteFile(fresh, []byte(text), 0o644) != nil || home.Rename(fresh, name) != nil {
		_ = home.Remove(fresh)
	}
}

// sealed puts a line before a config, by which a change to it shows.
func sealed(body string) string {
	sum := sha256.Sum256([]byte(body))
	return fmt.Sprintf("# remit keeps this file up to date until it is changed (%.8x).\n%s", sum, body)
}

// readSmall does not wait on a pipe that a command has just put in the file's place.
func readSmall(home *os.Root, name string) string {
	file, err := home.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(file, maxGitConfigBytes))
	return string(text)
}
