package configedit

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/json5edit"
)

// Step is what a draft did to one key in one file. It is stored, and is all that [Draft.Revert] needs.
type Step struct {
	Key configdoc.Key `json:"path"`
	// Item is the id of the list's item through which Key leads, since its number can change.
	Item string `json:"item,omitempty"`
	File string `json:"file"` // from the state directory
	// Before and After are JSON5 as it is written, with its variables. They are empty where the key is absent.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Created counts the objects above Key that were added to hold it.
	Created int `json:"created,omitzero"`
}

// Steps lists what the draft has done, in order.
func (d *Draft) Steps() []Step { return d.steps }

// MakesConfig reports whether there is no config file yet.
func (d *Draft) MakesConfig() bool { return len(d.files) > 0 && d.files[0].absent }

// Path is Key, with the numbers that JSON has turned into fractions whole again.
func (s Step) Path() configdoc.Key {
	key := slices.Clone(s.Key)
	for i, step := range key {
		if number, is := step.(float64); is {
			key[i] = max(int(number), 0)
		}
	}
	return key
}

func (s Step) same(other Step) bool {
	return s.Key.String() == other.Key.String() && s.Item == other.Item &&
		sameValue(s.Before, other.Before) && sameValue(s.After, other.After)
}

// sameValue looks past layout, since OpenClaw lays the config out anew whenever it writes it.
func sameValue(a, b string) bool {
	if a == "" || b == "" {
		return a == b
	}
	return reflect.DeepEqual(json5edit.Decode(a), json5edit.Decode(b))
}

func (d *Draft) name(f *draftFile) string {
	name, _ := filepath.Rel(d.state.Dir, f.path) // a file on another volume is never written
	return filepath.ToSlash(name)
}

// sources gives a key's text in each file that has it.
func (d *Draft) sources(key configdoc.Key) map[*draftFile]string {
	sites, _ := d.sites(key) // the change itself reports a file that cannot be read
	sources := map[*draftFile]string{}
	for _, at := range sites {
		sources[at.file] = at.Source()
	}
	return sources
}

// applyAndRecord makes one step of all the changes to a list.
func (d *Draft) applyAndRecord(change Change) (*draftFile, error) {
	key := change.Key
	if _, inList := key[len(key)-1].(int); inList {
		key = key[:len(key)-1]
	}
	before, created := d.sources(key), len(d.Created)
	file, err := d.apply(change)
	if err != nil {
		return nil, err
	}
	step := Step{Key: key, Item: d.itemID(key), File: d.name(file), Before: before[file], After: d.sources(key)[file]}
	for _, made := range d.Created[created:] {
		if made != key.String() {
			step.Created++
		}
	}
	earlier := slices.IndexFunc(d.steps, func(s Step) bool { return s.File == step.File && slices.Equal(s.Key, key) })
	switch {
	case earlier >= 0:
		d.steps[earlier].After = step.After
	case step.Before != step.After:
		d.steps = append(d.steps, step)
	}
	return file, nil
}

func (d *Draft) itemID(key configdoc.Key) string {
	numbered := firstNumber(key)
	if numbered < 0 {
		return ""
	}
	sites, _ := d.sites(append(slices.Clone(key[:numbered+1]), "id")) // as in sources
	if len(sites) == 0 {
		return ""
	}
	return sites[len(sites)-1].Text()
}

// follow finds a step's key in today's order of its list. It is nil if the item has gone.
func (d *Draft) follow(step Step) configdoc.Key {
	key := step.Path()
	numbered := firstNumber(key)
	if numbered < 0 || step.Item == "" {
		return key
	}
	for i := 0; ; i++ {
		key[numbered] = i
		if len(d.sources(key[:numbered+1])) == 0 {
			return nil
		}
		if d.itemID(key) == step.Item {
			return key
		}
	}
}

// Standing is how a key's present value relates to a step.
type Standing int

// A key is as the step left it, as it was before, or something else.
const (
	AsLeft Standing = iota
	AsBefore
	Different
)

// Revert takes a step back, if its key is still as the step left it. Call it for the steps in reverse, and then
// [Draft.Check].
func (d *Draft) Revert(step Step) (Standing, error) {
	key := d.follow(step)
	if len(key) == 0 {
		return Different, nil
	}
	at, err := d.siteOf(key, step.File)
	if err != nil {
		return Different, err
	}
	now := ""
	if at.Value != nil {
		now = at.Source()
	}
	switch {
	case sameValue(now, step.Before):
		return AsBefore, nil
	case !sameValue(now, step.After), step.Before == "" && at.Value == at.file.root:
		return Different, nil
	}
	d.steps = append(d.steps, Step{Key: key, Item: step.Item, Before: now, After: step.Before})
	was, wasList := json5edit.Decode(step.Before).([]any)
	switch {
	case now == "":
		_, err = d.create(key, Encode(json5edit.Decode(step.Before)))
	case step.Before == "":
		err = d.removeWithHolders(key, at, step.Created)
	case now != step.After && wasList && at.IsList(): // it may have gained comments
		err = d.restoreItems(key, step.File, was)
	default:
		err = at.file.update(at.Rewrite(step.Before))
	}
	return AsLeft, err
}

// siteOf gives the site that decides a key, or of a list that several files make up, the named file's part.
func (d *Draft) siteOf(key configdoc.Key, file string) (site, error) {
	sites, err := d.sites(key)
	if len(sites) == 0 {
		return site{}, err
	}
	for _, at := range slices.Backward(sites) {
		if at.IsList() && d.name(at.file) == file {
			return at, err
		}
	}
	return sites[len(sites)-1], err
}

func (d *Draft) removeWithHolders(key configdoc.Key, at site, created int) error {
	if err := at.file.update(at.Remove()); err != nil {
		return err
	}
	var holders []configdoc.Key
	for n := len(key) - 1; n > 0 && len(holders) < created; n-- {
		holders = append(holders, key[:n])
	}
	return d.prune(holders)
}

// restoreItems edits a list item by item, so that its comments stay.
func (d *Draft) restoreItems(key configdoc.Key, file string, want []any) error {
	for kept := 0; ; {
		at, err := d.siteOf(key, file)
		switch {
		case err != nil || kept == len(want) && kept == len(at.Items):
			return err
		case kept == len(at.Items):
			err = at.file.update(at.Add("", Encode(want[kept])))
		case kept < len(want) && reflect.DeepEqual(json5edit.Decode(at.Items[kept].Source()), want[kept]):
			kept++
		default:
			err = at.file.update(at.Items[kept].Remove())
		}
		if err != nil {
			return err
		}
	}
}

// Check says why the draft cannot be written, or would not last.
func (d *Draft) Check(ctx context.Context) error {
	if err := d.writable(ctx); err != nil {
		return err
	}
	_, err := d.leastSize(ctx)
	return err
}
