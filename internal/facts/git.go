package facts

import (
	"cmp"
	"path/filepath"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/policy"
)

func gitFacts(folder string) policy.Git {
	seen := checkout.Inspect(filepath.FromSlash(folder))
	// OpenClaw stops at any .git above the folder, even one that Git would pass over.
	root := cmp.Or(seen.Root, seen.Nearest)
	facts := policy.Git{
		Inspected: true, Root: filepath.ToSlash(root), DotGit: seen.DotGit,
		HardLink: seen.HardLink, Programs: seen.Programs, Problem: seen.Problem,
	}
	for _, pointer := range seen.Pointers {
		facts.Pointers = append(facts.Pointers, policy.GitPointer{Via: pointer.Via, Target: filepath.ToSlash(pointer.Target)})
	}
	return facts
}
