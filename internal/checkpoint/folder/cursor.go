package folder

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/remit/remit/internal/checkpoint"
	"github.com/remit/remit/internal/hostpath"
)

// cursor opens each directory of an area from the one above, so that it follows no link. It keeps the way to the last
// one open, as the next is mostly near it.
type cursor struct {
	area area
	way  []step // from the header down
}

type step struct {
	dir  string
	file *os.File
}

// reach gives a directory that stays open until the cursor is next used. It is not to be listed.
func (c *cursor) reach(dir string) (*os.File, error) {
	for len(c.way) > 0 && !leadsTo(c.way[len(c.way)-1].dir, dir) {
		c.back()
	}
	if len(c.way) > 0 && c.way[len(c.way)-1].dir == dir {
		return c.way[len(c.way)-1].file, nil
	}
	file, err := c.open(dir)
	if err == nil {
		c.way = append(c.way, step{dir, file})
	}
	return file, err
}

// open gives a directory for the caller to close.
func (c *cursor) open(dir string) (*os.File, error) {
	if dir == header {
		return checkpoint.PassDir(c.area.path(header))
	}
	parent, name := c.area.split(dir)
	above, err := c.reach(parent)
	if err != nil {
		return nil, err
	}
	return checkpoint.OpenDirAt(above, name)
}

func (c *cursor) back() {
	last := len(c.way) - 1
	_ = c.way[last].file.Close()
	c.way = c.way[:last]
}

func (c *cursor) close() {
	for len(c.way) > 0 {
		c.back()
	}
}

func leadsTo(above, dir string) bool {
	return above == header || above == top && dir != header || hostpath.ContainsSlashed(above, dir)
}

var errTooMany = errors.New("has too many entries")

// readNames gives a directory's in order.
func readNames(dir *os.File, limit int) ([]string, error) {
	names, err := dir.Readdirnames(limit + 1)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(names) > limit:
		return nil, errTooMany
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
