package bwrap

import (
	"errors"
	"os"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func TestSandboxCannotMakeWhatIsReserved(t *testing.T) {
	s := newScene(t, "w/f")
	s.write("w")
	s.never("w/prod", "w/a/b/key")
	s.leavesNoLitter()
	s.lay()
	if s.has("w/prod") {
		t.Error("laying has changed the disk")
	}
	s.expect(outcomes{
		{"touch w/prod/f", no}, {"rmdir w/prod", no}, {"ln -sT f w/prod", no}, {"mv w/a w/x", no},
		{"echo >w/a/b/key", no}, {"touch w/a/b/other && rm w/a/b/other", yes},
	})
}

func TestPlaceholdersGoWithTheirLastUser(t *testing.T) {
	s := newScene(t, "w/mine/")
	s.write("w")
	s.never("w/a/key", "w/mine")
	s.leavesNoLitter()
	releaseFirst := sure(s.lay().Reserve())(t)
	second := s.lay()
	releaseSecond := sure(second.Reserve())(t)
	releaseFirst()
	releaseFirst()
	s.breached(second, "")
	if !s.has("w/a/key") {
		t.Error("a placeholder has gone while it was needed")
	}
	releaseSecond()
}

func TestPlaceholdersOfManyCommandsAtOnce(t *testing.T) {
	s := newScene(t, "w/")
	s.write("w")
	s.never("w/a/b/key")
	s.leavesNoLitter()
	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			for range 100 {
				layout, err := Lay(s.walls)
				if err != nil {
					t.Error(err)
					return
				}
				release, err := layout.Reserve()
				if err != nil {
					t.Error(err)
					return
				}
				s.breached(layout, "")
				release()
			}
		})
	}
	commands.Wait()
}

func TestPlaceholdersOfAKilledProcessGoWithTheNextCommand(t *testing.T) {
	s := newScene(t, "w/")
	s.write("w")
	s.never("w/a/key")
	// A new folder inherits this bit.
	succeed(t, os.Chmod(s.at("w"), 0o755|os.ModeSetgid))
	s.leavesNoLitter()
	for _, want := range s.lay().points {
		if want.life == placeholder {
			// This is all that a kill does.
			held, _, err := hold(want.path)
			succeed(t, err)
			succeed(t, errors.Join(unix.Close(held.self), unix.Close(held.parent)))
		}
	}
	if !s.has("w/a/key") {
		t.Fatal("nothing was left")
	}
	s.expect(outcomes{{"ls w/a", yes}, {"ls w/a/key", no}})
}

func TestPlaceholdersInUseStay(t *testing.T) {
	s := newScene(t, "w/")
	s.write("w")
	s.never("w/filled", "w/swapped", "w/a/key")
	s.expectAfter(func(layout *Layout) {
		s.create("w/filled/f")
		s.breached(layout, "")
		succeed(t, os.Remove(s.at("w/swapped")))
		s.create("w/swapped/")
		s.breached(layout, "w/swapped")
	}, outcomes{{"touch w/a/work", yes}, {"cat w/filled/f", no}})
	if !s.has("w/filled/f") || !s.has("w/swapped") || !s.has("w/a/work") || s.has("w/a/key") {
		t.Errorf("the host has %q", s.tree())
	}
	succeed(t, os.Remove(s.at("w/filled/f")))
	s.expect(outcomes{{"ls w/filled", no}})
	if !s.has("w/filled") {
		t.Error("a folder that was put to use is still taken for a placeholder")
	}
}

func TestReserveFollowsNoLink(t *testing.T) {
	s := newScene(t, "w/", "out/", "skills/")
	s.write("w")
	s.never("w/a/key")
	s.provide("w/b/skills", "skills")
	for _, name := range []string{"w/a", "w/b"} {
		layout := s.lay()
		s.link(name, s.at("out"))
		_, err := layout.Reserve()
		if !errors.Is(err, ErrChanged) || s.has("out/key") || s.has("out/skills") {
			t.Errorf("with a link at %s: %v, and the host has %q", name, err, s.tree())
		}
		succeed(t, os.Remove(s.at(name)))
	}
	sure(s.lay().Reserve())(t)()
}
