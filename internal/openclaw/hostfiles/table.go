package hostfiles

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed hostfiles.txt
var hostFilesText string

// hostFileRule is one line of hostfiles.txt, which explains the kinds.
type hostFileRule struct{ kind, pattern, what string }

var hostFileRules = sync.OnceValue(func() []hostFileRule {
	var rules []hostFileRule
	for line := range strings.Lines(hostFilesText) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			rules = append(rules, hostFileRule{words[0], words[1], strings.Join(words[2:], " ")})
		}
	}
	return rules
})

// ByName knows a protected path, with forward slashes, by its name alone: such are other users' homes and credentials.
func ByName(slashed string) (HostFile, bool) {
	parent, name := path.Split(slashed)
	for _, rule := range rulesByName() {
		if rule.kind == "anywhere" && rule.pattern == name {
			return HostFile{Path: slashed, Kind: Credentials, What: rule.what}, true
		}
		if rule.kind == "homes" && rule.pattern+"/" == parent && name != "" {
			return HostFile{Path: slashed, Kind: Home, What: rule.what, Except: []string{slashed}}, true
		}
	}
	return HostFile{}, false
}

var rulesByName = sync.OnceValue(func() []hostFileRule {
	return slices.DeleteFunc(slices.Clone(hostFileRules()), func(rule hostFileRule) bool {
		return rule.kind != "anywhere" && rule.kind != "homes"
	})
})
