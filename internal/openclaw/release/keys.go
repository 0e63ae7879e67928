package release

import (
	"slices"
	"strings"
)

// Keys says which keys a release takes in the objects of its config. An object is named by its path,
// with * for any other key and [] for any item of a list, and one that has no entry takes every key.
//
// An entry is a list of words: the keys, "-key" for one that a Gateway moves or drops as it starts, and
// "*" if the object takes other keys too. "=path" means that the object is like that one, at every depth.
type Keys map[string]string

// ConfigKeys parses the keys of OpenClaw's own settings, for one of [Versions].
func ConfigKeys(version string) Keys { return readKeys("keys", version) }

// PluginKeys parses the keys of the channels and plugins whose schemas come with one of [Versions].
func PluginKeys(version string) Keys { return readKeys("pluginkeys", version) }

func readKeys(folder, version string) Keys {
	var file struct{ Keys Keys }
	if base := baseOf(version); base != "" {
		file.Keys = readKeys(folder, base)
	}
	overlay(folder, version, &file)
	return file.Keys
}

// Place is an object or a list of the config.
type Place struct {
	Known   []string
	Retired []string
	Closed  bool // it takes only the known keys

	keys Keys
	path string
}

// Top gives the whole config.
func (k Keys) Top() Place { return k.at("") }

// Field gives the value of a key.
func (p Place) Field(name string) Place {
	if !slices.Contains(p.Known, name) {
		name = "*"
	}
	return p.keys.at(strings.TrimPrefix(p.path+"."+name, "."))
}

// Item gives any item of a list.
func (p Place) Item() Place { return p.keys.at(p.path + ".[]") }

func (k Keys) at(path string) Place {
	if like, ok := strings.CutPrefix(k[path], "="); ok {
		path = like
	}
	p := Place{keys: k, path: path, Closed: k[path] != ""}
	for word := range strings.FieldsSeq(k[path]) {
		switch name, retired := strings.CutPrefix(word, "-"); {
		case word == "*":
			p.Closed = false
		case !retired:
			p.Known = append(p.Known, name)
		case name != "": // a lone "-" is the entry of an object that takes no key
			p.Retired = append(p.Retired, name)
		}
	}
	return p
}
