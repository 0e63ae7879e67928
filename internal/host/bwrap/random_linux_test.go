package bwrap

import (
	"fmt"
	"math/rand/v2"
	"path"
	"testing"

	"github.com/remit/remit/internal/input"
)

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// randomName gives a path in the folders a and b, or through z, which never exists.
func randomName(dice *rand.Rand) string {
	name := "."
	for range dice.IntN(4) {
		name = path.Join(name, pick(dice, "a", "a", "a", "b", "b", "b", "z"))
	}
	return path.Join(name, pick(dice, ".", ".", ".", "f"))
}

func outcome(succeeds bool) string {
	if succeeds {
		return yes
	}
	return no
}

func TestSandboxAgreesWithTheLookup(t *testing.T) {
	files := []string{"f"}
	for i := 0; len(files) < 15; i++ {
		files = append(files, path.Join(path.Dir(files[i]), "a/f"), path.Join(path.Dir(files[i]), "b/f"))
	}
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, 1))
			s := newScene(t, files...)
			s.read("f")
			for range 2 + dice.IntN(12) {
				access := pick(dice, input.MountRead, input.MountWrite, input.MountHidden)
				kind := pick(dice, "grant", "grant", input.MountSystem, input.MountGit)
				if access != input.MountRead {
					kind = "grant"
				}
				s.wall(access, kind, pick(dice, input.AbsentSkip, input.AbsentReserve, input.AbsentFreeze), randomName(dice))
			}
			var commands outcomes
			for _, name := range files {
				mount, _ := s.walls.Covering(s.at(name))
				commands = append(commands, outcomes{
					{"read line <" + name + " && test $line = " + name, outcome(rule(mount).showsHost())},
					{"echo >>" + name, outcome(rule(mount).showsHost() && rule(mount).writes())},
				}...)
			}
			for _, mount := range s.walls.Mounts {
				guard := rule(mount)
				if guard.forbidsMaking() && !guard.writes() && !s.has(mount.Path) {
					commands = append(commands, [2]string{"mkdir -p " + mount.Path + "/new", no})
				}
			}
			s.leavesNoLitter()
			s.expectAfter(func(layout *Layout) { s.breached(layout, "") }, commands)
		})
	}
}
