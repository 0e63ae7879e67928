package checkout

import (
	"context"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/helper/chroot"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// regularFiles keeps go-git from waiting on a FIFO that a worker has left among the objects.
type regularFiles struct{ *osfs.ChrootOS }

func (r regularFiles) Open(path string) (billy.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errNotRegular
	}
	return r.ChrootOS.Open(path)
}

func objectsOf(dir string) *filesystem.Storage {
	files := chroot.New(regularFiles{osfs.Default}, filepath.Join(dir, ".git"))
	return filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(8*cache.MiByte), filesystem.Options{
		LargeObjectThreshold: maxFileBytes,
	})
}

// headOf is empty for a plain folder, and for a checkout with no commit that go-git can find.
func headOf(dir string) string {
	head, err := storer.ResolveReference(objectsOf(dir), plumbing.HEAD)
	if err != nil {
		return ""
	}
	return head.Hash().String()
}

// branchesOf is empty where there is no repository, or none that can be read.
func branchesOf(dir string) map[string]string {
	tips := map[string]string{}
	_ = parsing(func() error {
		refs, err := objectsOf(dir).IterReferences()
		if err != nil {
			return err
		}
		return refs.ForEach(func(ref *plumbing.Reference) error {
			if ref.Name().IsBranch() && ref.Type() == plumbing.HashReference {
				tips[ref.Name().Short()] = ref.Hash().String()
			}
			return nil
		})
	})
	return tips
}

// commitsBetween gives the id of each file that differs between two commits, or "" for one that the second lacks.
func commitsBetween(ctx context.Context, dir, from, to string) (blobs map[string]string, err error) {
	if from == to || to == "" {
		return map[string]string{}, nil
	}
	objects, blobs := objectsOf(dir), map[string]string{}
	return blobs, parsing(func() error {
		var trees [2]*object.Tree
		for i, id := range []string{from, to} {
			if id == "" {
				continue
			}
			commit, err := object.GetCommit(objects, plumbing.NewHash(id))
			if err != nil {
				return err
			}
			trees[i], err = commit.Tree()
			if err != nil {
				return err
			}
		}
		changes, err := object.DiffTreeContext(ctx, trees[0], trees[1])
		for _, change := range changes {
			if change.To.Name == "" {
				blobs[change.From.Name] = ""
			} else {
				blobs[change.To.Name] = change.To.TreeEntry.Hash.String()
			}
		}
		return err
	})
}
