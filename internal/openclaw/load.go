package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/remit/remit/internal/openclaw/release"
)

// LoadConfig reads the config of a state directory as the release would.
// An absent file means {}. Every error is a [*ConfigError].
func LoadConfig(s State, r release.Release) (*Config, error) {
	c, fault := loadConfig(s, r)
	if fault != nil {
		return nil, fault
	}
	return c, nil
}

func loadConfig(s State, r release.Release) (*Config, *ConfigError) {
	c, fault := readUnjudged(s, r)
	if fault != nil {
		return nil, fault
	}
	c.pluginProviders = sync.OnceValue(c.readPluginProviders)
	if fault := validate(c.doc, r); fault != nil {
		return nil, fault
	}

	defaults := c.doc.get("agents", "defaults")
	c.Tools = toolsOf(c.doc.get("tools"))
	c.MaxSpawnDepth = int(valueOr(defaults.get("subagents", "maxSpawnDepth"), float64(r.MaxSpawnDepth)))
	c.SessionVisibility = cmp.Or(c.doc.get("tools", "sessions", "visibility").text(), r.SessionVisibility)
	c.SandboxSessionTools = cmp.Or(defaults.get("sandbox", "sessionToolsVisibility").text(), "spawned")
	c.resolveRoster()
	return c, nil
}

// readUnjudged gives a Config that has only its document and its files.
func readUnjudged(s State, r release.Release) (*Config, *ConfigError) {
	env, fault := loadEnvironment(s)
	if fault != nil {
		return nil, fault
	}
	c := &Config{state: s, release: r, env: env}
	if fault := c.read(); fault != nil {
		return nil, fault
	}
	env.addBlock(c.doc.get("env"))
	return c, env.substitute(c.doc)
}

// writtenConfig gives the config's document whatever its faults, or an empty one if it cannot be parsed.
func (in *Installation) writtenConfig() *Config {
	if in.Config != nil {
		return in.Config
	}
	c, _ := readUnjudged(in.State, in.Release)
	return cmp.Or(c, &Config{})
}

// read fills in the document, with its includes resolved, and the files that it came from.
func (c *Config) read() (fault *ConfigError) {
	path := cmp.Or(c.state.Proposed, c.state.ConfigPath)
	text, err := readConfigFile(c.state.Drafts, path, maxConfigBytes)
	c.Found = err == nil
	if errors.Is(err, fs.ErrNotExist) {
		text = "{}"
	} else if err != nil {
		return unreadable(path, err)
	}
	in := includer{drafts: c.state.Drafts, roots: []string{filepath.Dir(path)}}
	for _, root := range filepath.SplitList(c.env["OPENCLAW_INCLUDE_ROOTS"].value) {
		if !blank(root) {
			in.roots = append(in.roots, c.state.Resolve(root))
		}
	}
	c.doc, fault = in.document(path, text, nil)
	c.hasIncludes = len(in.files) > 0
	slices.Sort(in.files)
	c.Files = slices.Concat([]string{c.state.ConfigPath}, slices.Compact(in.files), c.state.envFiles())
	return fault
}

// Decode fills a value with JSON tags from the resolved config at a key. An absent key leaves it
// as it is. What it gives may hold secrets; its error does not.
func (c *Config) Decode(into any, key ...string) error {
	text, err := json.Marshal(c.doc.get(key...).plain(), LenientJSON)
	if err != nil {
		return fmt.Errorf("%s: %s cannot be read", c.state.ConfigPath, strings.Join(key, "."))
	}
	err = json.Unmarshal(text, into, LenientJSON, jsonv1.ReportErrorsWithLegacySemantics(false))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s: %s has the wrong type",
			c.state.ConfigPath, strings.Join(slices.AppendSeq(slices.Clip(key), wrong.JSONPointer.Tokens()), "."))
	}
	return err
}

// Value gives the resolved value at a key as encoding/json would, or nil. It may hold secrets.
func (c *Config) Value(key Key) any { return c.doc.at(key).plain() }
