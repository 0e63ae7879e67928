package facts

import (
	"cmp"
	"path/filepath"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/hostfiles"
)

// Checkouts reads Git's metadata.
type Checkouts struct {
	inst      *openclaw.Installation
	inspected memo[string, input.Git]
}

func (c *Checkouts) user() checkout.User { return checkout.UserOf(c.inst.State.UserHome, c.inst.Env()) }

// UserFiles lists the user's Git settings, with what they include and the folders of hooks that they name.
func (c *Checkouts) UserFiles() (files []hostfiles.HostFile) {
	configs, hookFolders := c.user().Places()
	for _, path := range configs {
		files = append(files, hostfiles.HostFile{
			Path: path, Kind: hostfiles.Credentials, What: "the user's Git settings", Depth: 1, General: true,
		})
	}
	for _, path := range hookFolders {
		files = append(files, hostfiles.HostFile{
			Path: path, Kind: hostfiles.Credentials, What: "the user's Git hooks", Depth: 2, Except: []string{path},
			General: true,
		})
	}
	return files
}

// At describes the checkout at a canonical folder.
func (c *Checkouts) At(folder string) input.Git {
	return c.inspected.get(folder, func() input.Git { return c.inspect(folder) })
}

func (c *Checkouts) inspect(folder string) input.Git {
	seen := c.user().Inspect(filepath.FromSlash(folder))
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
