package checkout

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// RunsProgram says whether a setting in a repository's config makes Git run a program of the
// setting's choice. The subsection is empty where there is none.
func RunsProgram(section, subsection, key, value string) bool {
	section, key, value = strings.ToLower(section), strings.ToLower(key), strings.TrimSpace(value)
	name := section + "." + key
	// These two take the same keys with and without a subsection.
	if subsection != "" && section != "credential" && section != "sendemail" {
		name = section + ".*." + key
	}
	switch {
	case value == "":
		return false
	case section == "alias":
		return value[0] == '!' || strings.HasPrefix(value, "-c ")
	case section == "pager", name == "core.fsmonitor":
		return !isBoolean(value)
	}
	switch name {
	case "core.editor", "core.pager", "core.askpass", "core.sshcommand", "core.alternaterefscommand",
		"sequence.editor", "interactive.difffilter", "hook.*.command", "gc.recentobjectshook",
		"filter.*.clean", "filter.*.smudge", "filter.*.process",
		"diff.external", "diff.*.command", "diff.*.textconv", "merge.*.driver",
		"difftool.*.cmd", "difftool.*.path", "mergetool.*.cmd", "mergetool.*.path",
		"browser.*.cmd", "browser.*.path", "man.*.cmd", "man.*.path", "guitool.*.cmd", "instaweb.httpd",
		"credential.helper", "gpg.program", "gpg.*.program", "gpg.*.defaultkeycommand",
		"remote.*.uploadpack", "remote.*.receivepack", "remote.*.vcs", "imap.tunnel",
		"sendemail.tocmd", "sendemail.cccmd", "sendemail.headercmd", "sendemail.sendmailcmd",
		"trailer.*.cmd", "trailer.*.command", "tar.*.command",
		"lfs.*.path", "lfs.*.clean", "lfs.*.smudge": // Git LFS's transfer agents and extensions
		return true
	case "core.hookspath":
		return value != "/dev/null"
	case "core.gitproxy":
		return value != "none" && !strings.HasPrefix(value, "none for ")
	case "sendemail.smtpserver":
		return filepath.IsAbs(value)
	case "submodule.*.update":
		return value[0] == '!'
	case "remote.*.url", "remote.*.pushurl", "submodule.*.url":
		return strings.HasPrefix(value, "ext::")
	case "url.*.insteadof", "url.*.pushinsteadof":
		return strings.HasPrefix(subsection, "ext::")
	case "protocol.allow", "protocol.*.allow": // lets a URL in .gitmodules be a command
		return (subsection == "" || subsection == "ext") && !strings.EqualFold(value, "never")
	}
	return false
}

func isBoolean(value string) bool {
	_, err := strconv.Atoi(value)
	return err == nil || slices.Contains([]string{"true", "yes", "on", "false", "no", "off"}, strings.ToLower(value))
}

// IsHook says whether Git runs an executable file of this name in a hooks folder. The names are
// those of githooks(5).
func IsHook(name string) bool {
	switch strings.TrimSuffix(strings.ToLower(name), ".exe") {
	case "applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit",
		"prepare-commit-msg", "commit-msg", "post-commit", "pre-rebase", "post-checkout", "post-merge",
		"pre-push", "pre-receive", "update", "proc-receive", "post-receive", "post-update",
		"reference-transaction", "push-to-checkout", "pre-auto-gc", "post-rewrite", "sendemail-validate",
		"fsmonitor-watchman", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
		"post-index-change":
		return true
	}
	return false
}

// hooks scans a hooks folder.
func (s *scan) hooks(dir string) {
	folders, hooks := s.list(dir, IsHook)
	for _, name := range hooks {
		if path := filepath.Join(dir, name); s.hook(path) {
			s.program("the hook " + s.name(path))
		}
	}
	for _, sub := range folders {
		s.links(sub.path, maxDepth)
	}
}

// hook notes a hook, if Git would run it.
func (s *scan) hook(path string) bool { return s.executable(path, aHook) }

// setupScript notes the script that OpenClaw runs whenever it makes a worktree of the checkout for an admin.
func (s *scan) setupScript() {
	path := filepath.Join(s.tree, ".openclaw", "worktree-setup.sh")
	if s.first("script", path) && s.executable(path, setupScript) {
		s.program(setupScript + " " + s.name(path))
	}
}

func (s *scan) executable(path, what string) bool {
	s.scripts = append(s.scripts, path)
	info, err := os.Stat(path)
	if errors.Is(err, syscall.ENAMETOOLONG) {
		s.fail(path, err)
	}
	if err != nil || info.IsDir() || info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		return false
	}
	if s.programsOnly {
		s.trigger(path, what, contentOf(path, info))
	}
	return true
}

const maxHashedFile = 1 << 20

// stamp changes with a file, even with one whose size and time of modification were kept.
func stamp(path string, info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changedAt(path))
}

// contentOf stands for a file that is large or cannot be read by its stamp.
func contentOf(path string, info fs.FileInfo) string {
	if info.Size() <= maxHashedFile {
		if content, err := readFile(path); err == nil {
			return content
		}
	}
	target, _ := resolve(path) // it has just been looked at
	return stamp(target, info)
}

// configuredHooks follows a setting that names a folder of hooks.
func (s *scan) configuredHooks(value string) {
	path, err := s.expandHome(value)
	if err == nil && value != "/dev/null" && (s.tree != "" || filepath.IsAbs(path)) {
		s.hooksIn(from(s.tree, path))
	}
}

func (s *scan) hooksIn(path string) {
	dir, err := resolve(path)
	if err != nil || !s.mayRead(dir) || !s.first("hooks", path) {
		return
	}
	s.hookFolders = append(s.hookFolders, path)
	if !isDir(dir) {
		return
	}
	entries, _ := os.ReadDir(dir) // one that cannot be listed is a trigger of its own
	for _, entry := range entries {
		if IsHook(entry.Name()) {
			s.hook(filepath.Join(dir, entry.Name()))
		}
	}
}

func (s *scan) trigger(path, what, content string) {
	s.triggers = append(s.triggers, Trigger{filepath.Clean(path), what, digest(content)})
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:12])
}

func (s *scan) program(what string) {
	if len(s.programs) < maxPrograms && !slices.Contains(s.programs, what) {
		s.programs = append(s.programs, what)
	}
}

// settingName leaves out a subsection that is more than a word, since a URL can hold a password.
func settingName(section, subsection, key string) string {
	const word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	switch {
	case subsection == "":
		return section + "." + key
	case strings.Trim(subsection, word) != "":
		subsection = "*"
	}
	return section + "." + subsection + "." + key
}
