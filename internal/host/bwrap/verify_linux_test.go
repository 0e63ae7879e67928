package bwrap

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// keepDoing repeats something on the host until the test ends.
func keepDoing(t *testing.T, step func()) {
	var loop sync.WaitGroup
	loop.Go(func() {
		for t.Context().Err() == nil {
			step()
		}
	})
	t.Cleanup(loop.Wait)
}

func (s *scene) swap(a, b string) {
	err := unix.Renameat2(unix.AT_FDCWD, s.at(a), unix.AT_FDCWD, s.at(b), unix.RENAME_EXCHANGE)
	if err != nil {
		s.Error(err)
	}
}

func TestSandboxRefusesASwappedSource(t *testing.T) {
	s := newScene(t, "shared/dir/f", "out/f")
	s.link("shared/link", "../out")
	s.read("shared/dir")
	layout := s.lay()
	s.swap("shared/dir", "shared/link")
	got, err := s.try(layout, "cat shared/dir/f", nil)
	if !errors.Is(err, ErrChanged) || got != "" {
		t.Errorf("got %q and %v", got, err)
	}
	s.swap("shared/dir", "shared/link")
	if got := sure(s.try(layout, "cat shared/dir/f", nil))(t); got != "shared/dir/f" {
		t.Errorf("got %q", got)
	}
}

func TestNoMountCanCoverWhatTheStepLoads(t *testing.T) {
	s := newScene(t, "w/f")
	s.write("w")
	args := s.lay().Args()
	granted := slices.Index(args, s.at("w"))
	system := min(slices.Index(args, "/usr"), slices.Index(args, "/lib"))
	if slices.Index(args, "/dev") > granted || granted > system {
		t.Errorf("the order is %q", args)
	}
}

func TestSandboxRefusesAMaskThatMissedItsPlace(t *testing.T) {
	s := newScene(t, "w/secret/f", "w/decoy/")
	s.link("w/link", "decoy")
	s.write("w")
	s.never("w/secret")
	layout := s.lay()
	s.swap("w/secret", "w/link")
	got, err := s.try(layout, "cat w/link/f", nil)
	if err == nil || got != "" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestSandboxThatWaitedRefusesALostMask(t *testing.T) {
	s := newScene(t, "w/.env")
	s.write("w")
	s.never("w/.env")
	layout := s.lay()
	defer sure(layout.Reserve())(t)()
	spare := sure(Start(t.Context(), layout))(t)
	defer spare.Close()
	s.replace("w/.env")
	_, err := spare.Run(t.Context(), shell("true"))
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	s.expect(outcomes{{"ls w", yes}, {"cat w/.env", no}})
}

func TestSandboxStartsWhileALinkIsSwapped(t *testing.T) {
	s := newScene(t, "shared/dir/sub/f", "out/sub/f")
	s.link("shared/link", "../out")
	s.write("shared/dir/sub")
	s.leavesNoLitter()
	t.Run("swapping", func(t *testing.T) {
		keepDoing(t, func() {
			s.swap("shared/dir", "shared/link")
			s.swap("shared/dir", "shared/link")
		})
		for starts, honest := 0, 0; starts < 20 || honest == 0; starts++ {
			got, _ := s.try(s.lay(), "cat shared/dir/sub/f", nil)
			if got == "shared/dir/sub/f" {
				honest++
			} else if got != "" || starts > 500 {
				t.Fatalf("start %d read %q", starts, got)
			}
		}
	})
}

func TestSandboxReadsWhileASecretComesAndGoes(t *testing.T) {
	s := newScene(t, "home/f", "home/key")
	s.read("home")
	s.protect("home/key", "home/.ssh")
	keepDoing(t, func() {
		_ = os.WriteFile(s.at("draft"), []byte("secret\n"), 0o644)
		_ = os.Rename(s.at("draft"), s.at("home/key"))
		_ = os.Mkdir(s.at("home/.ssh"), 0o755)
		_ = os.WriteFile(s.at("home/.ssh/id"), []byte("secret\n"), 0o644)
		_ = os.RemoveAll(s.at("home/.ssh"))
	})
	const script = `i=0; while [ $((i += 1)) -le 500 ]; do
		for f in home/f home/key home/.ssh/id; do read line <$f && echo $line; done
	done`
	for range 3 {
		got := sure(s.try(s.lay(), script, nil))(t)
		if strings.Contains(got, "secret") || strings.Count(got, "home/f") != 500 {
			t.Fatalf("read %q", got)
		}
	}
}

func TestBreached(t *testing.T) {
	for name, change := range map[string]func(*scene){
		"": func(s *scene) {
			s.create("w/new", "w/secret/new", "w/.git/config", "w/.env")
			s.replace("w/f")
		},
		"w/.env": func(s *scene) { s.replace("w/.env") },
		"w/.git/config": func(s *scene) {
			s.replace("w/.git/config")
		},
		"w/secret": func(s *scene) {
			succeed(s.T, os.Remove(s.at("w/secret")))
			s.create("w/secret/")
		},
		"w/.git": func(s *scene) {
			succeed(s.T, os.Rename(s.at("w/.git"), s.at("w/old")))
			s.create("w/.git/")
		},
		"w/.git/hooks": func(s *scene) {
			succeed(s.T, os.Remove(s.at("w/.git/hooks")))
			s.create("w/.git/hooks/")
		},
	} {
		t.Run(strings.ReplaceAll(name, "/", "-"), func(t *testing.T) {
			s := newScene(t, "w/f", "w/.env", "w/secret/", "w/.git/config", "w/hooks/")
			s.link("w/.git/hooks", "../hooks")
			s.write("w")
			s.never("w/.env", "w/secret")
			s.checkout("w")
			s.expectAfter(func(layout *Layout) {
				s.breached(layout, "")
				change(s)
				s.breached(layout, name)
			}, outcomes{{"touch w/.git/index", yes}})
		})
	}
}

func TestBreachedByAFileWithTheSameInode(t *testing.T) {
	s := newScene(t, "w/.env")
	s.write("w")
	s.never("w/.env")
	layout := s.lay()
	s.breached(layout, "")
	// File systems reuse inodes, but not when a test asks.
	layout.watches[0].was.born--
	s.breached(layout, "w/.env")
}
