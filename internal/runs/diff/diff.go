// Package diff tells what a run did to the contents of files. Start with [Of].
package diff

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
)

// Options say which part of a diff is wanted.
type Options struct {
	Location statedir.Location
	// Paths are files or folders. A relative one starts from Dir if the run changed something there, and otherwise
	// from its workspace.
	Paths       []string
	Dir         string
	ShowSecrets bool
}

// Diff is that of one run. Its files are read one at a time as they are asked for, while the book is open.
type Diff struct {
	ID        string `json:"id"`
	RunID     string `json:"runId"`
	Workspace string `json:"workspace"`
	// Root is the folder from which a patch names its files: the workspace if that holds them all, and otherwise /.
	Root string `json:"root"`
	// Uncertain says why the diff may have too much or too little.
	Uncertain []string `json:"uncertain"`
	// Unmatched has the paths that were asked for, at which the run changed nothing.
	Unmatched []string `json:"unmatched"`
	More      bool     `json:"more"` // [Diff.Bounded] left some files out
	Files     Files    `json:"files"`
}

// Files are in the order in which they apply. A path comes again if something else changed it during the run, and one
// that became another kind of thing is removed and then added.
type Files iter.Seq[File]

// MarshalJSONTo holds one file in memory at a time.
func (f Files) MarshalJSONTo(out *jsontext.Encoder) error { return encodeList(out, iter.Seq[File](f)) }

// File is one change to one path.
type File struct {
	Path   string   `json:"path"` // as in the record
	Change string   `json:"change"`
	By     string   `json:"by"`
	Also   []string `json:"also"`
	Before *Side    `json:"before"` // nil where there was nothing
	After  *Side    `json:"after"`
	// Hidden says why there are no hunks though the content differs, and Note says so in words.
	Hidden  string `json:"hidden,omitempty"`
	Note    string `json:"note,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   []Hunk `json:"hunks"`

	// Name is the path from the diff's root.
	Name string `json:"-"`
}

// The values of [File.Hidden].
const (
	Secret = "secret"
	Binary = "binary"
	Gone   = "gone" // a content was not kept, or has been pruned
	Limit  = "limit"
)

// The values of [Side.Kind].
const (
	KindFile    = "file"
	KindLink    = "link"
	KindFolder  = "folder"
	KindSpecial = "special"
)

// Side is what was at a path, before or after.
type Side struct {
	Kind string `json:"kind"`
	Mode Mode   `json:"mode"`
	// Blob is Git's id of a content that is shown.
	Blob string `json:"-"`
}

// Mode has the bits that chmod sets.
type Mode uint32

func (m Mode) String() string { return fmt.Sprintf("%04o", uint32(m)) }

// MarshalText is in octal.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// Of changes nothing. Its files end early if the context does.
func Of(ctx context.Context, book *runs.Book, file record.RunFile, options Options) (Diff, error) {
	file = book.Present(ctx, file)
	run := file.Run
	all, err := stepsOf(ctx, book, file)
	if err != nil {
		return Diff{}, err
	}
	diff := Diff{
		ID: run.ID, RunID: run.ShownID(), Workspace: run.Workspace, Uncertain: append([]string{}, run.Uncertain...),
	}
	var chosen []step
	chosen, diff.Unmatched = choose(book.State, run, all, options)
	diff.Root = rootOf(run, chosen)
	var secrets *screen
	if !options.ShowSecrets && len(chosen) > 0 {
		secrets = newScreen(ctx, book, options.Location, run, all)
	}
	diff.Files = func(yield func(File) bool) {
		for _, step := range chosen {
			for _, file := range step.files(secrets) {
				file.Path, file.Name = run.Short(step.path), strings.TrimLeft(strings.TrimPrefix(step.path, diff.Root), "/")
				if ctx.Err() != nil || !yield(file) {
					return
				}
			}
		}
	}
	return diff, nil
}

func choose(state statedir.State, run record.Run, all []step, options Options) (chosen []step, unmatched []string) {
	unmatched = []string{}
	if len(options.Paths) == 0 {
		return all, unmatched
	}
	var wanted []string
	for _, name := range options.Paths {
		had := len(wanted)
		for _, dir := range []string{options.Dir, run.Workspace} {
			places := runs.Places(state, dir, name)
			if len(wanted) == had && slices.ContainsFunc(all, func(s step) bool { return runs.Within(places, s.path) }) {
				wanted = append(wanted, places...)
			}
		}
		if len(wanted) == had {
			unmatched = append(unmatched, name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s step) bool { return !runs.Within(wanted, s.path) }), unmatched
}

func rootOf(run record.Run, steps []step) string {
	outside := func(s step) bool {
		return !strings.HasPrefix(s.path, run.Workspace+"/") && !s.isFolderAt(run.Workspace)
	}
	if run.Workspace == "" || slices.ContainsFunc(steps, outside) {
		return "/"
	}
	return run.Workspace
}

// Bounded reads a diff into memory, with at most so many files, and so many bytes of lines in all.
func (d Diff) Bounded(maxFiles, maxBytes int) Diff {
	var files []File
	for file := range d.Files {
		if len(files) == maxFiles {
			d.More = true
			break
		}
		size := 0
		for _, hunk := range file.Hunks {
			for i, part := range hunk.Lines {
				size += len(part.text) + countLines(part.text)
				hunk.Lines[i].text = strings.Clone(part.text) // or it would keep the whole file
			}
		}
		if size > maxBytes {
			file.Hidden, file.Note, file.Hunks = Limit, "its lines are past the size that was asked for", []Hunk{}
		} else {
			maxBytes -= size
		}
		files = append(files, file)
	}
	d.Files = Files(slices.Values(files))
	return d
}
