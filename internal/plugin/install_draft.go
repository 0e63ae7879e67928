package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/json5edit"
	"github.com/remit/remit/internal/openclaw"
)

const (
	includeKey  = "$include"
	emptyConfig = "{\n}\n"
)

// draft is the config's files with changes made to their text, and not yet to the disk.
// The config has loaded, so its includes are known to end.
type draft struct {
	state   openclaw.State
	files   []*draftFile // the main one first
	created []string     // the keys of the objects and lists that were added to hold a change
}

type draftFile struct {
	path      string // as the config spells it
	old, text string
	root      *json5edit.Value
	absent    bool
}

func (f *draftFile) update(text string) (err error) {
	f.text = text
	if f.root, err = json5edit.Parse(text); err != nil {
		return fmt.Errorf("%s cannot be edited: %w", f.path, err)
	}
	return nil
}

func (d *draft) open(path string) (*draftFile, error) {
	if i := slices.IndexFunc(d.files, func(f *draftFile) bool { return f.path == path }); i >= 0 {
		return d.files[i], nil
	}
	data, err := os.ReadFile(path)
	f := &draftFile{path: path, old: string(data), absent: errors.Is(err, fs.ErrNotExist)}
	if f.absent {
		f.old = emptyConfig
	} else if err != nil {
		return nil, err
	}
	d.files = append(d.files, f)
	return f, f.update(f.old)
}

// applyAll makes the changes, prunes those keys, and gives the changes with the file that took each.
func (d *draft) applyAll(changes []Change, prune []string) ([]Change, error) {
	changes = slices.Clone(changes)
	for i, change := range changes {
		file, err := d.apply(change)
		if err != nil {
			return nil, err
		}
		changes[i].File = file.path
	}
	return changes, cmp.Or(d.prune(prune), d.writable())
}

// apply makes one change, and returns the file that took it.
func (d *draft) apply(change Change) (*draftFile, error) {
	key := change.Key
	index, inList := key[len(key)-1].(int)
	if inList {
		key = key[:len(key)-1]
	}
	sites, err := d.sites(key)
	switch {
	case err != nil:
		return nil, err
	case change.Value == nil:
		return d.remove(key, sites, index, inList)
	case len(sites) == 0 && inList:
		d.created = append(d.created, key.String())
		return d.create(key, encode([]json.RawMessage{change.Value}))
	case len(sites) == 0:
		return d.create(key, change.Value)
	}
	last := sites[len(sites)-1]
	switch {
	case !inList:
		return last.file, last.file.update(last.Replace(change.Value))
	case last.IsList():
		return last.file, last.file.update(last.Add("", change.Value))
	}
	return nil, fmt.Errorf("%s is not a list", key)
}

// create adds a key that is written nowhere, with the objects above it.
func (d *draft) create(key openclaw.Key, value json.RawMessage) (*draftFile, error) {
	parent, name := key[:len(key)-1], key[len(key)-1].(string)
	sites, err := d.sites(parent)
	if err != nil {
		return nil, err
	}
	if len(sites) == 0 {
		d.created = append(d.created, parent.String())
		return d.create(parent, encode(map[string]json.RawMessage{name: value}))
	}
	last := sites[len(sites)-1]
	if !last.IsObject() {
		return nil, fmt.Errorf("%s is not an object", parent)
	}
	return last.file, last.file.update(last.Add(name, value))
}

func (d *draft) remove(key openclaw.Key, sites []site, index int, inList bool) (*draftFile, error) {
	for _, at := range sites {
		switch {
		case inList && index >= len(at.Items):
			index -= len(at.Items)
		case inList:
			return at.file, at.file.update(at.Items[index].Remove())
		case at.Value != at.file.root:
			return at.file, at.file.update(at.Remove())
		}
	}
	return nil, fmt.Errorf("%s is an include of its own", key)
}

// prune removes those of the objects and lists that install added which are empty again.
func (d *draft) prune(created []string) error {
	for _, key := range holders {
		sites, err := d.sites(key)
		if err != nil {
			return err
		}
		if n := len(sites) - 1; n >= 0 && slices.Contains(created, key.String()) && sites[n].Blank() && sites[n].Value != sites[n].file.root {
			if err := sites[n].file.update(sites[n].Remove()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) changed() []*draftFile {
	return slices.DeleteFunc(slices.Clone(d.files), func(f *draftFile) bool { return f.text == f.old })
}

// target is the file that a write has to replace, so that a symlink to it stays one.
func (f *draftFile) target() string { return hostpath.Canon(f.path) }
