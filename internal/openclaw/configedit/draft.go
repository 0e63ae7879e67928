// Package configedit changes OpenClaw's config in place, through its includes. Comments, layout and variables stay.
package configedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

const (
	includeKey  = "$include"
	emptyConfig = "{\n}\n"
)

// Change is one change to the config. A key that ends in a number names an item of a list, which is
// removed or added at the end.
type Change struct {
	Key   configdoc.Key  `json:"path"`
	Value jsontext.Value `json:"value,omitempty"` // none for a removal
	File  string         `json:"file,omitempty"`  // none if it has to be made by hand
}

// Encode is for values that always have a spelling in JSON.
func Encode(value any) jsontext.Value {
	text, _ := json.Marshal(value, lenient.JSON, jsontext.EscapeForHTML(false))
	return text
}

// Literal keeps OpenClaw from reading a variable into a text that happens to hold ${NAME}.
func Literal(value any) jsontext.Value {
	return regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}`).ReplaceAll(Encode(value), []byte("$$$0"))
}

// Draft is the config's files with changes made to their text, and not yet to the disk.
// The config has loaded, so its includes are known to end.
type Draft struct {
	state statedir.State
	files []*draftFile // the main one first
	// Created has the keys of the objects and lists that were added to hold a change.
	Created []string
	// RemoveIfEmpty is for a main file that remit has made.
	RemoveIfEmpty bool
	steps         []Step
}

// New begins a draft with no change.
func New(state statedir.State) *Draft { return &Draft{state: state} }

type draftFile struct {
	path      string // as the config spells it
	old, text string
	root      *json5edit.Value
	absent    bool
}

func (f *draftFile) update(text string) (err error) {
	f.text = text
	f.root, err = json5edit.Parse(text)
	if err != nil {
		return fmt.Errorf("%s cannot be edited: %w", f.path, err)
	}
	return nil
}

func (d *Draft) open(path string) (*draftFile, error) {
	if i := slices.IndexFunc(d.files, func(f *draftFile) bool { return f.path == path }); i >= 0 {
		return d.files[i], nil
	}
	data, err := os.ReadFile(path)
	if text, drafted := d.state.Drafts[path]; drafted { // for showing an edit that is to follow another
		data, err = []byte(text), nil
	}
	f := &draftFile{path: path, old: string(data), absent: errors.Is(err, fs.ErrNotExist)}
	if f.absent {
		f.old = emptyConfig
	} else if err != nil {
		return nil, err
	}
	d.files = append(d.files, f)
	return f, f.update(f.old)
}

// Apply makes the changes, removes those of the prune keys that are then empty, and gives the
// changes with the file that took each.
func (d *Draft) Apply(changes []Change, prune ...configdoc.Key) ([]Change, error) {
	changes = slices.Clone(changes)
	for i, change := range changes {
		file, err := d.applyAndRecord(change)
		if err != nil {
			return nil, err
		}
		changes[i].File = file.path
	}
	return changes, cmp.Or(d.prune(prune), d.Check(context.Background()))
}

// apply makes one change, and returns the file that took it.
func (d *Draft) apply(change Change) (*draftFile, error) {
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
		d.Created = append(d.Created, key.String())
		return d.create(key, Encode([]jsontext.Value{change.Value}))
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
func (d *Draft) create(key configdoc.Key, value jsontext.Value) (*draftFile, error) {
	if key[len(key)-1] == 0 { // the first item of a list that is empty or absent
		return d.apply(Change{Key: key, Value: value})
	}
	name, named := key[len(key)-1].(string)
	if !named {
		return nil, fmt.Errorf("%s is not there", key)
	}
	parent := key[:len(key)-1]
	sites, err := d.sites(parent)
	if err != nil {
		return nil, err
	}
	if len(sites) == 0 {
		d.Created = append(d.Created, parent.String())
		return d.create(parent, Encode(map[string]jsontext.Value{name: value}))
	}
	last := sites[len(sites)-1]
	if !last.IsObject() {
		return nil, fmt.Errorf("%s is not an object", parent)
	}
	return last.file, last.file.update(last.Add(name, value))
}

func (d *Draft) remove(key configdoc.Key, sites []site, index int, inList bool) (*draftFile, error) {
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

func (d *Draft) prune(keys []configdoc.Key) error {
	for _, key := range keys {
		sites, err := d.sites(key)
		if err != nil {
			return err
		}
		if n := len(sites) - 1; n >= 0 && sites[n].Blank() && sites[n].Value != sites[n].file.root {
			if err := sites[n].file.update(sites[n].Remove()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Draft) changed() []*draftFile {
	return slices.DeleteFunc(slices.Clone(d.files), func(f *draftFile) bool { return f.text == f.old })
}

// Texts gives the new text of each changed file, by its path, for [statedir.Location.Drafts].
func (d *Draft) Texts() map[string]string {
	texts := map[string]string{}
	for _, f := range d.changed() {
		texts[f.path] = f.text
	}
	return texts
}

// Load reads the draft as a config.
func (d *Draft) Load(r release.Release) (*config.Config, error) {
	state := d.state
	state.Drafts = map[string]string{}
	maps.Copy(state.Drafts, d.state.Drafts)
	maps.Copy(state.Drafts, d.Texts())
	return config.Load(state, r)
}

// target is the file that a write has to replace, so that a symlink to it stays one.
func (f *draftFile) target() string { return hostpath.Canon(f.path) }
