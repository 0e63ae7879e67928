package release

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// A file is named for its release. If its first key is "base", it holds only what differs from that
// release, and null takes an entry out of a map. scripts/record-release writes these files.
//
//go:embed data/*.json keys/*.json pluginkeys/*.json
var releaseFiles embed.FS

// Versions lists the known releases, oldest first. It parses no file.
var Versions = sync.OnceValue(func() []string {
	files, _ := releaseFiles.ReadDir("data")
	versions := make([]string, len(files))
	for i, file := range files {
		versions[i] = strings.TrimSuffix(file.Name(), ".json")
	}
	slices.SortFunc(versions, Compare)
	return versions
})

// Newest returns the newest known release.
func Newest() Release { return Known(NewestVersion()) }

func NewestVersion() string { return Versions()[len(Versions())-1] }

// Known parses the files of one of [Versions].
func Known(version string) Release {
	var r Release
	if base := baseOf(version); base != "" {
		r = Known(base)
	}
	overlay("data", version, &r)
	r.Version = version
	for _, texts := range []map[string]string{r.ModelAliases, r.Tools.Aliases} {
		maps.DeleteFunc(texts, func(_, text string) bool { return text == "" })
	}
	for _, lists := range []map[string][]string{r.Tools.Bundled, r.Tools.Groups, r.Tools.Profiles} {
		maps.DeleteFunc(lists, func(_ string, list []string) bool { return list == nil })
	}
	return r
}

// outline is the part of a release by which a state or a container is recognized.
type outline struct {
	SchemaVersion int
	Recipe        Recipe
}

// outlines has every release's outline, by version, and reads each file once for that.
var outlines = sync.OnceValue(func() map[string]outline {
	all := map[string]outline{}
	var read func(version string) outline
	read = func(version string) outline {
		o, done := all[version]
		if done || version == "" {
			return o
		}
		o = read(baseOf(version))
		o.Recipe.SecretEnvNames = slices.Clone(o.Recipe.SecretEnvNames)
		overlay("data", version, &o)
		all[version] = o
		return o
	}
	for _, version := range Versions() {
		read(version)
	}
	return all
})

// SchemaVersion is that of a known release's shared database.
func SchemaVersion(version string) int { return outlines()[version].SchemaVersion }

// Recipes lists the known recipes, newest first.
var Recipes = sync.OnceValue(func() []Recipe {
	var recipes []Recipe
	for _, version := range slices.Backward(Versions()) {
		recipe := outlines()[version].Recipe
		if !slices.ContainsFunc(recipes, func(other Recipe) bool { return reflect.DeepEqual(other, recipe) }) {
			recipes = append(recipes, recipe)
		}
	}
	return recipes
})

func releaseFile(folder, version string) []byte {
	text, _ := releaseFiles.ReadFile(folder + "/" + version + ".json")
	return text
}

// baseOf reads no further than a file's first key. A release has the same base in every folder.
func baseOf(version string) (base string) {
	tokens := jsontext.NewDecoder(bytes.NewReader(releaseFile("data", version)))
	_, _ = tokens.ReadToken()
	if key, _ := tokens.ReadToken(); key.String() == "base" {
		_ = json.UnmarshalDecode(tokens, &base)
	}
	return base
}

// overlay panics on a faulty file: they are part of the program, and a test reads them all.
func overlay(folder, version string, onto any) {
	text := releaseFile(folder, version)
	err := json.Unmarshal(text, onto, json.MatchCaseInsensitiveNames(true), jsonv1.MergeWithLegacySemantics(true))
	if err != nil {
		panic(fmt.Sprintf("%s of OpenClaw %s: %v", folder, version, err))
	}
}

// Rank places a version such as 2026.9.1, 2026.9.1-beta.2 or 2026.9.1-1. number grows with year, month
// and patch, and is 0 for other text. step is below 0 for a beta, and above it for a correction.
func Rank(version string) (number, step int) {
	core, suffix, _ := strings.Cut(version, "-")
	var year, month, patch int
	if _, err := fmt.Sscanf(core, "%4d.%2d.%d", &year, &month, &patch); err != nil {
		return 0, 0
	}
	if _, err := fmt.Sscanf(suffix, "%d", &step); err != nil && suffix != "" {
		_, _ = fmt.Sscanf(suffix, "beta.%d", &step)
		step -= 1000
	}
	return (year*12+month)*100 + min(patch, 99), step
}

// Compare orders versions, the oldest first.
func Compare(a, b string) int {
	numberA, stepA := Rank(a)
	numberB, stepB := Rank(b)
	return cmp.Or(cmp.Compare(numberA, numberB), cmp.Compare(stepA, stepB))
}
