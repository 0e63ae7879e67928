package configedit

import (
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/json5edit"
)

// site is one of the places that say what a key holds. Includes can give a key several.
type site struct {
	file *draftFile
	*json5edit.Value
}

func (f *draftFile) included(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(f.path), name)
}

// sites lists where a key is written, in the order in which OpenClaw merges them.
func (d *Draft) sites(key configdoc.Key) ([]site, error) {
	main, err := d.open(d.state.ConfigPath)
	if err != nil {
		return nil, err
	}
	numbered := firstNumber(key)
	if numbered < 0 {
		return d.below(site{main, main.root}, key)
	}
	// The lists of several includes are joined, so an item's number counts through them all.
	lists, err := d.below(site{main, main.root}, key[:numbered])
	index := key[numbered].(int)
	for _, list := range lists {
		if index < len(list.Items) {
			return d.below(site{list.file, list.Items[index]}, key[numbered+1:])
		}
		index -= len(list.Items)
	}
	return nil, err
}

// firstNumber finds the first step of a key that is into a list, or gives -1.
func firstNumber(key configdoc.Key) int {
	return slices.IndexFunc(key, func(step any) bool {
		_, is := step.(int)
		return is
	})
}

func (d *Draft) below(at site, key configdoc.Key) (found []site, err error) {
	if directive := at.Get(includeKey); directive != nil {
		names := directive.Items
		if !directive.IsList() {
			names = []*json5edit.Value{directive}
		}
		for _, name := range names {
			file, err := d.open(at.file.included(name.Text()))
			if err != nil {
				return nil, err
			}
			more, err := d.below(site{file, file.root}, key)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		// A key put beside a lone include would stop OpenClaw from writing through it.
		if len(at.Items) == 1 && len(names) > 0 {
			return found, nil
		}
	}
	if len(key) == 0 {
		return append(found, at), nil
	}
	name, _ := key[0].(string)
	if member := at.Get(name); member != nil {
		more, err := d.below(site{at.file, member}, key[1:])
		return append(found, more...), err
	}
	return found, nil
}
