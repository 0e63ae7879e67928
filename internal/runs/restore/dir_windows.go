package restore

import (
	"errors"
	"io/fs"
	"os"

	"github.com/remit/remit/internal/checkpoint"
)

// errWindows leaves every path, as Windows cannot be kept from following a link in the same way.
var errWindows = errors.New("remit restores no files on Windows")

func openAtOnce(string) (*os.File, error) { return nil, errWindows }
func flush([]string) error                { return nil }

func (dir) born(string) int64                                       { return 0 }
func (dir) writable() error                                         { return errWindows }
func (dir) remove(string, bool) error                               { return errWindows }
func (dir) renameOver(string, dir, string) error                    { return errWindows }
func (dir) renameNew(string, dir, string) error                     { return errWindows }
func (dir) chmod(string, checkpoint.State, fs.FileMode) error       { return errWindows }
func (dir) makeFolder(string, checkpoint.State) error               { return errWindows }
func (dir) makeLink(string, checkpoint.State, string) error         { return errWindows }
func (dir) makeFile(string, checkpoint.State, []byte, string) error { return errWindows }
