package checkout

import (
	"path/filepath"
	"slices"
	"strings"

	format "github.com/go-git/go-git/v5/plumbing/format/config"
)

// harmlessKeys run no program and hold no secret.
var harmlessKeys = []string{
	"user.name", "user.email", "author.name", "author.email", "committer.name", "committer.email",
	"init.defaultbranch", "core.autocrlf", "core.eol", "pull.rebase", "pull.ff", "push.default",
	"merge.conflictstyle", "rebase.autostash", "safe.directory",
}

// HarmlessConfig gives the text of a config with only the user's identity and a few of their habits. It follows
// includes that have no condition. The name and the email are for a user who has none.
func (u User) HarmlessConfig(name, email string) string {
	kept := format.New()
	kept.AddOption("user", format.NoSubsection, "name", name)
	kept.AddOption("user", format.NoSubsection, "email", email)
	for _, file := range slices.Concat([]string{"/etc/gitconfig"}, u.inOrderOfReading()) {
		u.keepHarmless(kept, file, 0)
	}
	var text strings.Builder
	_ = format.NewEncoder(&text).Encode(kept) // a builder takes everything
	return text.String()
}

// inOrderOfReading puts ~/.gitconfig after the files that it overrides.
func (u User) inOrderOfReading() []string {
	var general, overriding []string
	for _, file := range u.Configs {
		if strings.HasSuffix(filepath.ToSlash(file), "/git/config") {
			general = append(general, file)
		} else {
			overriding = append(overriding, file)
		}
	}
	return append(general, overriding...)
}

// keepHarmless takes what it can from a file that is absent or damaged.
func (u User) keepHarmless(kept *format.Config, file string, depth int) {
	text, err := readFile(file)
	if err != nil || depth > maxIncludeDepth {
		return
	}
	s := u.programScan("")
	settings, _ := s.parse(text)
	for _, section := range settings.Sections {
		for _, option := range section.Options {
			switch key := strings.ToLower(section.Name + "." + option.Key); {
			case option.Value == "":
			case key == "include.path":
				if included, err := s.expandHome(option.Value); err == nil {
					u.keepHarmless(kept, from(filepath.Dir(file), included), depth+1)
				}
			case key == "safe.directory": // a list
				kept.AddOption(section.Name, format.NoSubsection, option.Key, option.Value)
			case slices.Contains(harmlessKeys, key):
				kept.SetOption(section.Name, format.NoSubsection, option.Key, option.Value)
			}
		}
	}
}
