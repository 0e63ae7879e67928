package facts

import (
	"cmp"
	"path/filepath"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

func (j *Judge) gitUser() checkout.User { return checkout.UserOf(j.inst.State.UserHome, j.inst.Env()) }

// UserGit lists the user's Git settings, with what they include and the folders of hooks that they name.
func (j *Judge) UserGit() (files []openclaw.HostFile) {
	configs, hookFolders := j.gitUser().Places()
	for _, path := range configs {
		files = append(files, openclaw.HostFile{Path: path, What: "the user's Git settings", Depth: 1, General: true})
	}
	for _, path := range hookFolders {
		files = append(files, openclaw.HostFile{
			Path: path, What: "the user's Git hooks", Depth: 2, Except: []string{path}, General: true,
		})
	}
	return files
}

func (j *Judge) gitFacts(folder string) input.Git {
	seen := j.gitUser().Inspect(filepath.FromSlash(folder))
	// OpenClaw stops at any .git above the folder, even one that Git would pass over.
	root := cmp.Or(seen.Root, seen.Nearest)
	facts := input.Git{
		Inspected: true, Root: filepath.ToSlash(root), DotGit: seen.DotGit,
		HardLink: seen.HardLink, Programs: seen.Programs, Problem: seen.Problem,
	}
	for _, pointer := range seen.Pointers {
		facts.Pointers = append(facts.Pointers, input.GitPointer{Via: pointer.Via, Target: filepath.ToSlash(pointer.Target)})
	}
	return facts
}
