package install

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
)

// verify proves that the draft leaves nothing to do and means what the config meant in all else.
func (p *Plan) verify(remaining func(pluginsBlock) []Change) error {
	edited, err := p.draft.Load(p.in.Release)
	if err != nil {
		return fmt.Errorf("the edited config could not be read back: %w", err)
	}
	block, err := readPlugins(edited)
	if err != nil {
		return err
	}
	before, errBefore := p.foreign(p.in.Config)
	after, errAfter := p.foreign(edited)
	if err := errors.Join(errBefore, errAfter); err != nil {
		return err
	}
	if len(remaining(block)) > 0 || !reflect.DeepEqual(before, after) ||
		(len(block.Allow) == 0) != (len(p.block.Allow) == 0) {
		return errors.New("an edit in place would not have that effect alone, because of an include or a repeated key")
	}
	return nil
}

// foreign returns the whole config without what is remit's.
func (p *Plan) foreign(cfg *config.Config) (doc map[string]any, err error) {
	if err := cfg.Decode(&doc); err != nil {
		return nil, err
	}
	object := func(key configdoc.Key) map[string]any {
		at := doc
		for _, name := range key {
			at, _ = at[name.(string)].(map[string]any)
		}
		return at
	}
	drop := func(parent map[string]any, name string, ours func(string) bool) {
		if list, ok := parent[name].([]any); ok {
			parent[name] = slices.DeleteFunc(list, func(item any) bool { text, _ := item.(string); return ours(text) })
		}
	}
	drop(object(pluginsKey), "allow", isRemit)
	drop(object(pathsKey[:2]), "paths", p.isPluginDir)
	maps.DeleteFunc(object(entryKey[:2]), func(key string, _ any) bool { return isRemit(key) })
	for _, key := range holders {
		parent, name := object(key[:len(key)-1]), key[len(key)-1].(string)
		if v := reflect.ValueOf(parent[name]); (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0 {
			delete(parent, name)
		}
	}
	return doc, nil
}
