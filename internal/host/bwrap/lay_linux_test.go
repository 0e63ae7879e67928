package bwrap

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sys/unix"

	"github.com/remit/remit/internal/input"
)

func TestSandboxHasOnlyItsMounts(t *testing.T) {
	s := newScene(t, "r/f", "w/f", "out/f", "one/read", "one/written", "one/other")
	s.read("r", "one/read", "gone")
	s.write("w", "one/written", "lost")
	s.never("out/f", "out/none")
	s.leavesNoLitter()
	s.expect(outcomes{
		{"cat r/f w/f one/read", yes}, {"echo >>w/f && echo >>one/written", yes},
		{"echo >>r/f", no}, {"echo >>one/read", no}, {"cat one/other", no}, {"ls out", no},
		{"mkdir lost", no}, {"touch one/new", no}, {"mkdir /new", no}, {"touch /dev/new", no},
		{"ls /run /var/tmp", yes}, {"touch /run/new", no}, {"touch /var/tmp/new", no},
		{"touch /tmp/new /dev/shm/new && echo >/dev/null && test -c /dev/pts/ptmx", yes},
		{"mv w w2", no}, {"mv " + s.root + " /tmp/moved", no},
	})
	if !s.has(s.tmp + "/new") {
		t.Error("/tmp is not the session's")
	}
}

func TestSandboxLinksLeadNowhereElse(t *testing.T) {
	s := newScene(t, "r/f", "r/secret", "w/f", "w/secret", "w/fixed", "out/f")
	s.link("w/out", s.at("out/f"))
	s.link("r/alias", "secret")
	s.link("r/fine", "f")
	s.link("stale", "out")
	s.read("r", "w/fixed", "stale", "stale/f")
	s.write("w")
	s.never("r/secret", "w/secret")
	s.expect(outcomes{
		{"cat r/fine", yes}, {"cat r/alias", no}, {"cat w/out", no}, {"cat stale/f", no},
		{"ln -s ../r/f w/a && cat w/a", yes}, {"echo >>w/a", no},
		{"ln -s secret w/b", yes}, {"cat w/b", no}, {"echo >>w/b", no},
		{"ln w/f w/c", yes}, {"ln r/f w/d", no}, {"ln w/secret w/e", no}, {"ln w/fixed w/g", no},
		{"ln w/f /tmp/h", no},
	})
}

func TestSandboxPinsTheWayToAGuard(t *testing.T) {
	s := newScene(t, "w/a/b/secret/f", "w/a/b/f", "w/a/c/f", "w/d/fixed", "w/e/inner/f", "w/.env", "w/file")
	s.write("w", "w/e/inner")
	s.read("w/d/fixed")
	s.never("w/a/b/secret", "w/.env", "w/file/below")
	s.expect(outcomes{
		{"ls w/a/b/secret", no}, {"cat w/a/b/secret/f", no}, {"chmod 700 w/a/b/secret", no}, {"cat w/.env", no},
		{"mv w/a w/x", no}, {"mv w/a/b w/a/x", no}, {"mv w/a/b/secret w/a/b/x", no}, {"rmdir w/a/b/secret", no},
		{"mv w/d w/x", no}, {"rm w/d/fixed", no}, {"mv w/e w/x", no}, {"mv w/e/inner w/e/x", no},
		{"echo >w/.env", no}, {"rm w/.env", no}, {"touch w/y && mv w/y w/.env", no},
		{"echo >>w/file", yes}, {"rm w/file", no},
		{"mv w/a/c w/a/x && mv w/a/b/f w/d/ && touch w/a/b/new w/e/inner/new && cat w/d/fixed", yes},
	})
}

func TestSandboxKeepsACheckout(t *testing.T) {
	s := newScene(t, "w/.git/config", "w/.git/hooks/pre-commit", "w/bare/.git/config")
	s.write("w")
	s.checkout("w")
	s.checkout("w/bare")
	s.leavesNoLitter()
	s.expect(outcomes{
		{"cat w/.git/config w/.git/hooks/pre-commit && ls w/bare/.git/hooks", yes},
		{"touch w/.git/index.lock && mv w/.git/index.lock w/.git/index && rm w/.git/index", yes},
		{"mv w/.git w/.git2", no}, {"mv w/bare w/other", no}, {"mv w/.git/hooks w/.git/old", no},
		{"echo >>w/.git/config", no}, {"touch w/.git/hooks/new", no}, {"touch w/bare/.git/hooks/new", no},
		{"rmdir w/bare/.git/hooks", no},
	})
}

func TestSandboxShowsWhatIsGrantedInsideTheHidden(t *testing.T) {
	for _, access := range []string{input.MountRead, input.MountWrite} {
		t.Run(access, func(t *testing.T) {
			s := newScene(t, "home/state/key", "home/state/work/f", "home/state/work/secret", "data/f")
			s.wall(access, "grant", input.AbsentSkip, "home")
			s.never("home/state", "home/state/key", "home/state/work/secret")
			s.write("home/state/work", "data")
			s.walls.Links = append(s.walls.Links, input.Alias{Path: s.at("home/state/data"), Target: s.at("data")})
			s.leavesNoLitter()
			s.expect(outcomes{
				{"echo >>home/state/work/f && echo >>home/state/data/f", yes},
				{"cat home/state/key", no}, {"cat home/state/work/secret", no}, {"touch home/state/new", no},
			})
		})
	}
}

func TestSandboxNeverSeesWhatAppearsInAReadOnlyFolder(t *testing.T) {
	s := newScene(t, "home/f", "home/notes/f", "home/key", "home/.local/share/f")
	succeed(t, unix.Mkfifo(s.at("home/fifo"), 0o666))
	s.read("home")
	s.protect("home/key", "home/.ssh", "home/.local/share/keyrings", "home/Library/Keychains")
	s.expectAfter(func(layout *Layout) {
		s.replace("home/key")
		succeed(t, os.Rename(s.at("home/.local"), s.at("old")))
		s.create("home/.ssh/id", "home/.local/share/keyrings/f", "home/Library/Keychains/f", "home/notes/new")
		s.breached(layout, "")
	}, outcomes{
		{"cat home/f home/notes/f home/notes/new home/.local/share/f", yes}, {"touch home/new", no},
		{"cat home/key", no}, {"cat home/.ssh/id", no}, {"cat home/.local/share/keyrings/f", no},
		{"cat home/Library/Keychains/f", no}, {"test -e home/fifo", no},
	})
}

func TestSandboxMasksInACrowdedFolder(t *testing.T) {
	s := newScene(t, "big/key", "big/sub/f")
	s.crowd("big", maxRebuiltEntries)
	s.read("big")
	s.protect("big/key", "big/late", "big/sub/late")
	s.never("big/reserved")
	if mounts := len(s.lay().checks); mounts > 20 {
		t.Errorf("%d mounts", mounts)
	}
	s.expectAfter(func(layout *Layout) {
		s.create("big/reserved/f", "big/sub/late", "big/new")
		s.breached(layout, "")
		s.create("big/late")
		s.breached(layout, "big/late")
		succeed(t, os.Remove(s.at("big/late")))
	}, outcomes{
		{"cat big/entry0 big/new big/sub/f", yes},
		{"cat big/key", no}, {"cat big/reserved/f", no}, {"cat big/sub/late", no},
	})
}

func TestSandboxMasksInTheSystem(t *testing.T) {
	s := newScene(t, "etc/passwd", "etc/shadow", "etc/ssl/private/key")
	s.wall(input.MountRead, input.MountSystem, input.AbsentSkip, "etc")
	s.never("etc/shadow", "etc/ssl/private", "etc/none")
	s.expectAfter(func(layout *Layout) {
		s.create("etc/new")
		s.breached(layout, "")
	}, outcomes{
		{"cat etc/passwd etc/new", yes}, {"cat etc/shadow", no}, {"ls etc/ssl/private", no}, {"ls etc/none", no},
	})
}

func TestSandboxFreezesOnlyTheNearestFolder(t *testing.T) {
	s := newScene(t, "home/f", "home/notes/f", "home/.local/share/f", "home/dots/rc", "home/linked/f")
	s.link("home/linked/.bashrc", "../dots/rc")
	s.write("home")
	s.protect("home/.local/share/systemd/user", "home/linked/.bashrc", "home/dots/rc")
	s.wall(input.MountHidden, input.MountProtected, input.AbsentSkip, "home/free")
	s.expect(outcomes{
		{"mkdir home/.local/share/systemd", no}, {"mv home/.local/share home/.local/old", no},
		{"mv home/.local home/old", no}, {"cat home/linked/.bashrc", no}, {"ln -sf f home/linked/.bashrc", no},
		{"echo new >home/.local/share/f && echo >>home/linked/f && touch home/.local/new home/notes/new", yes},
		{"mkdir home/free", yes},
	})
	if got := string(sure(os.ReadFile(s.at("home/.local/share/f")))(t)); got != "new\n" {
		t.Errorf("the host has %q in a frozen folder's file", got)
	}
}

func TestSandboxHoldsAGuardBehindALink(t *testing.T) {
	s := newScene(t, "w/a/f", "w/b/f", "w/elsewhere/")
	s.link("w/a/secret", "../elsewhere")
	s.link("w/b/above", "../elsewhere")
	s.write("w")
	s.never("w/a/secret", "w/b/above/secret")
	s.leavesNoLitter()
	s.expect(outcomes{
		{"rm -f w/a/secret; mkdir w/a/secret", no}, {"rm w/b/above", no}, {"echo >>w/a/f && ls w/b/above/", yes},
	})
}

func TestSandboxHidesAFolderThatItCouldReopen(t *testing.T) {
	s := newScene(t, "w/closed/secret", "w/fixed/f", "w/f")
	s.write("w")
	s.never("w/closed/secret", "w/fixed/none")
	for name, mode := range map[string]os.FileMode{"w/closed": 0, "w/fixed": 0o555} {
		succeed(t, os.Chmod(s.at(name), mode))
		t.Cleanup(func() { succeed(t, os.Chmod(s.at(name), 0o755)) })
	}
	s.expect(outcomes{
		{"chmod 755 w/closed; cat w/closed/secret", no}, {"chmod 755 w/fixed; mkdir w/fixed/none", no},
		{"cat w/f w/fixed/f", yes},
	})
}

func TestSandboxGrantOfTheRoot(t *testing.T) {
	for access, writes := range map[string]string{input.MountRead: no, input.MountWrite: yes} {
		t.Run(access, func(t *testing.T) {
			s := newScene(t, "f", "secret")
			s.walls.Mounts = shellWalls().Mounts // the system stays read-only under every grant, and has bubblewrap
			s.wall(access, "grant", input.AbsentSkip, "/")
			s.mount(input.Mount{
				Path: input.SandboxHome, Source: s.tmp, Access: input.MountWrite, Kind: input.MountPrivate,
			})
			s.expect(outcomes{{"cat f secret", yes}, {"touch new", writes}})
			s.never("secret", "/proc", "/run")
			s.expect(outcomes{
				{"cat f /proc/self/stat", yes}, {"touch newer", writes}, {"cat secret", no},
				{"touch " + input.SandboxHome + "/f", yes}, {`test "$(ls /run)" = remit`, yes},
				{fmt.Sprint("ls /proc/", os.Getpid()), no},
			})
		})
	}
}

func TestSandboxSurvivesWhatIsLeftInItsTmp(t *testing.T) {
	for name, leave := range map[string]string{
		"link": "ln -s $OUT $AT", "dangling": "ln -s $OUT/new $AT", "file": "echo >$AT", "fifo": "mkfifo $AT",
		"folder": "mkdir -p $AT/w/junk && chmod 0 $AT", "closed": "chmod 0 /tmp",
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "w/f", "out/")
			if !strings.HasPrefix(s.root, "/tmp/") {
				t.Skip("the test's files are not under /tmp")
			}
			top := "/tmp/" + strings.Split(s.root, "/")[2]
			t.Cleanup(func() { _ = os.Chmod(s.tmp+strings.TrimPrefix(top, "/tmp"), 0o755) })
			s.leavesNoLitter()
			s.expect(outcomes{{fmt.Sprintf("OUT=%s AT=%s; %s", s.at("out"), top, leave), yes}})
			s.write("w")
			s.expect(outcomes{{"echo >>w/f && touch /tmp/new", yes}, {"touch new", no}})
			if s.lay().Reserves() {
				t.Error("the mount point has not lasted")
			}
		})
	}
}

func TestSandboxIsProvidedFor(t *testing.T) {
	const skills = "/.openclaw/sandbox-skills/skills"
	s := newScene(t, "skills/a", "note", "w/f", "r/f", "planted/", "out/")
	s.link("planted/.openclaw", s.at("out"))
	s.write("w", "planted")
	s.read("r")
	for _, work := range []string{"w", "r", "planted"} {
		s.provide(work+skills, "skills")
	}
	s.provide("w/note", "note")
	s.provide("/openclaw/attachments", "skills")
	s.expect(outcomes{
		{"cat w" + skills + "/a r" + skills + "/a r/f w/note /openclaw/attachments/a", yes},
		{"touch w" + skills + "/b", no}, {"mv w/.openclaw w/old", no},
		{"mkdir w/.openclaw/tmp && rm planted/.openclaw", yes},
	})
	if s.has("r/.openclaw") || s.has("out/sandbox-skills") || !s.has("w"+skills) {
		t.Errorf("the host has %q", s.tree())
	}
}

func TestSandboxSpellings(t *testing.T) {
	s := newScene(t, "w/f", "r/taken")
	s.write("w")
	s.read("r")
	for _, spelling := range []string{"/spelt/w", "/tmp/spelt", "/tmp/deep/w", s.at("near"), s.at("r/taken")} {
		s.walls.Links = append(s.walls.Links, input.Alias{Path: spelling, Target: s.at("w")})
	}
	s.leavesNoLitter()
	for range 2 {
		s.expect(outcomes{
			{"cat /spelt/w/f /tmp/spelt/f /tmp/deep/w/f near/f r/taken", yes}, {"ln -sfn /etc /tmp/spelt", yes},
		})
	}
}

func TestSandboxOddNames(t *testing.T) {
	s := newScene(t)
	var commands outcomes
	for _, name := range []string{"a b", "a\nb", "--bind", "-", "\xff\xfe", `a\040b`, "é'\"$*", "x (deleted)"} {
		s.create("r/"+name+"/"+name, "r/"+name+"/secret", "w/"+name+"/"+name, "w/"+name+"/f")
		s.never("r/"+name+"/secret", "w/"+name+"/"+name, "w/"+name+"/no"+name)
		q := shellescape.Quote(name)
		commands = append(commands, outcomes{
			{"cat r/" + q + "/" + q + " && echo >>w/" + q + "/f", yes}, {"cat r/" + q + "/secret", no},
			{"cat w/" + q + "/" + q, no}, {"touch w/" + q + "/no" + q + "/f", no},
		}...)
	}
	s.read("r")
	s.write("w")
	s.leavesNoLitter()
	s.expect(commands)
}

func TestLayRefuses(t *testing.T) {
	s := newScene(t, "w/f")
	sound := s.walls.Mounts
	for _, mount := range []input.Mount{
		{Path: "w", Source: "/w", Access: input.MountRead},
		{Path: "/w/../x", Access: input.MountHidden},
		{Path: "/w", Access: input.MountWrite},
		{Path: "/w\x00", Access: input.MountHidden},
		{Path: "/w", Source: "/w", Access: ownDev},
	} {
		_, err := Lay(input.Walls{Mounts: append(slices.Clone(sound), mount)})
		if err == nil {
			t.Errorf("%+v is taken", mount)
		}
	}
	refuses := func(words string) {
		t.Helper()
		_, err := Lay(s.walls)
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	s.crowd("w", maxMounts)
	s.write("w")
	s.lay()
	s.protect("w/.profile")
	refuses("grant the folders in it instead")
	s.walls.Mounts = nil
	for i := range maxMounts {
		at := s.at(fmt.Sprint("w/entry", i))
		s.walls.Mounts = append(s.walls.Mounts, input.Mount{Path: at, Source: at, Access: input.MountRead})
	}
	refuses("is the limit")
	s.walls = input.Walls{Problem: "the grants cannot be read"}
	refuses(s.walls.Problem)
}

func TestLayoutsAreEqualWhileTheDiskIsTheSame(t *testing.T) {
	s := newScene(t, "w/.env", "r/f", "r/key")
	s.write("w")
	s.read("r")
	s.never("w/.env", "w/a/b", "r/key")
	first := s.lay()
	defer sure(first.Reserve())(t)()
	s.create("w/new")
	s.replace("r/key")
	if !first.Equal(s.lay()) {
		t.Error("placeholders, or files that are not mounted, make a difference")
	}
	for name, change := range map[string]func(){
		"a new entry":   func() { s.create("r/new") },
		"a new source":  func() { s.replace("r/f") },
		"a new secret":  func() { s.replace("w/.env") },
		"other access":  func() { s.read("w/new") },
		"a new network": func() { s.walls.Network = true },
	} {
		before := s.lay()
		change()
		if before.Equal(s.lay()) {
			t.Errorf("%s makes no difference", name)
		}
	}
}

func TestSandboxLeavesOutWhatItCannotReach(t *testing.T) {
	s := newScene(t, "r/f", "r/others/secret", "others/shared/f")
	for _, name := range []string{"others", "r/others"} {
		if os.Getuid() == 0 {
			succeed(t, os.Chown(s.at(name), 4242, 4242))
		}
		succeed(t, os.Chmod(s.at(name), 0))
		t.Cleanup(func() { succeed(t, os.Chmod(s.at(name), 0o755)) })
	}
	s.read("r", "others/shared")
	s.never("r/others/secret")
	s.expect(outcomes{{"cat r/f", yes}, {"cat r/others/secret", no}, {"cat others/shared/f", no}})
}

func TestSandboxHasGrantsInItsOwnFolders(t *testing.T) {
	s := newScene(t, "w/f")
	for _, folder := range []string{"/dev/shm", "/run", "/var/tmp"} {
		s.provide(folder+"/a/b", "w")
	}
	s.provide("/proc/sys", "w")
	s.write("/dev/null")
	s.walls.Links = append(s.walls.Links, input.Alias{Path: "/run/a", Target: "/usr"})
	s.expect(outcomes{
		{"cat /dev/shm/a/b/f /run/a/b/f /var/tmp/a/b/f && touch /dev/shm/f && echo >/dev/null", yes},
		{"touch /dev/shm/a/f", no}, {"touch /run/a/f", no}, {"cat /proc/sys/f", no},
	})
}
