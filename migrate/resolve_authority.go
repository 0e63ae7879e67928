package migrate

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/stamping"
	"github.com/remit/remit/policy"
)

// maxAuthorities bounds the search of a broken record. A sound one has one at most.
const maxAuthorities = 16

// readAuthority takes one that it cannot understand to grant nothing.
func readAuthority(raw []byte) (s *policy.Authority, sound bool) {
	if len(raw) > 0 && json.Unmarshal(raw, &s, lenient) != nil {
		return &policy.Authority{}, false
	}
	return s, true
}

// authoritiesIn finds the authorities in JSON that may be broken. A text without one gives nil, for none.
func authoritiesIn(text []byte) (found []*policy.Authority) {
	name := `workspaceAccess["']\s*(:|$)|[{,]\s*workspaceAccess\s*:`
	if plain := jsontext.Value(text).Clone(); plain.Format(lenient, allowRepeats,
		jsontext.PreserveRawStrings(false)) == nil {
		text, name = plain, `[{,]"workspaceAccess":` // with no escapes in its names
	}
	for i, at := range regexp.MustCompile(name).FindAllIndex(text, maxAuthorities+1) {
		raw, err := jsontext.NewDecoder(bytes.NewBuffer(text[at[1]:]), lenient).ReadValue()
		if err != nil || i == maxAuthorities {
			return []*policy.Authority{{}}
		}
		next, _ := readAuthority(raw)
		found = append(found, next)
	}
	if found == nil {
		return []*policy.Authority{nil}
	}
	return found
}

// narrow cuts the authority that a card had down to the one that is wanted for it, so that it cannot widen.
func narrow(ctx context.Context, want, had *policy.Authority) (*policy.Authority, error) {
	answer, err := stamping.Limit(ctx, had, want, canonical)
	// A link that leads into the old authority today may lead elsewhere tomorrow, so it is not stored.
	spelt := had
	if had == nil || had.Unrestricted {
		spelt = want
	}
	return answer.Apply(had, func(path string) string {
		at := slices.IndexFunc(spelt.Roots, func(root string) bool { return canonical(root) == path })
		if at < 0 {
			return filepath.FromSlash(path)
		}
		return spelt.Roots[at]
	}), err
}

// canonical gives a root as the policy compares it.
func canonical(root string) string {
	if !filepath.IsAbs(root) {
		return url.PathEscape(root) // it names no certain folder, so it holds only itself
	}
	return filepath.ToSlash(hostpath.Canon(root))
}

// limitAuthority cuts a card's stored authority down to that in each text, and reports whether
// that changed it.
func limitAuthority(ctx context.Context, card sqlite.Row, limits ...[]byte) (changed bool, err error) {
	var automation map[string]jsontext.Value
	if text := card.Text("automation_json"); text != "" &&
		json.Unmarshal([]byte(text), &automation, lenient, allowRepeats) != nil {
		return false, invalid("card.metadata.automation is not an object")
	}
	asked, sound := readAuthority(automation["workspaceAccess"])
	granted := asked
	for _, text := range limits {
		for _, limit := range authoritiesIn(text) {
			granted, err = narrow(ctx, granted, limit)
			if err != nil {
				return false, err
			}
		}
	}
	if sound && asked.Equal(granted) {
		return false, nil
	}
	if automation == nil {
		automation = map[string]jsontext.Value{}
	}
	if granted == nil {
		delete(automation, "workspaceAccess")
	} else {
		raw, err := json.Marshal(granted, lenient)
		if err != nil {
			return false, fmt.Errorf("workspaceAccess: %w", err)
		}
		automation["workspaceAccess"] = raw
	}
	text, err := json.Marshal(automation, json.Deterministic(true), lenient, allowRepeats)
	card.Values[card.Table.Index("automation_json")] = string(text)
	return true, err
}
