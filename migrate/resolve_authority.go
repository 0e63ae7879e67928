package migrate

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/table"
	"github.com/remit/remit/internal/workboard"
)

// authority is a card's stored authority. Nil is none, with which a card adopts its caller's.
type authority = *workboard.WorkspaceAccess

// maxAuthorities bounds the search of a broken record. A sound one has one at most.
const maxAuthorities = 16

// readAuthority takes one that it cannot understand to grant nothing.
func readAuthority(raw []byte) (s authority, sound bool) {
	if len(raw) > 0 && json.Unmarshal(raw, &s, lenient) != nil {
		return &workboard.WorkspaceAccess{}, false
	}
	return s, true
}

// authorityIn finds the authority in JSON that may be broken. Of several, it gives what all grant.
func authorityIn(text []byte) (found authority) {
	name := `workspaceAccess["']\s*(:|$)|[{,]\s*workspaceAccess\s*:`
	if plain := jsontext.Value(text).Clone(); plain.Format(lenient, allowRepeats, jsontext.PreserveRawStrings(false)) == nil {
		text, name = plain, `[{,]"workspaceAccess":` // with no escapes in its names
	}
	for i, at := range regexp.MustCompile(name).FindAllIndex(text, maxAuthorities+1) {
		raw, err := jsontext.NewDecoder(bytes.NewBuffer(text[at[1]:]), lenient).ReadValue()
		if err != nil || i == maxAuthorities {
			return &workboard.WorkspaceAccess{}
		}
		if next, _ := readAuthority(raw); found == nil || next != nil {
			found = within(found, next)
		}
	}
	return found
}

// within gives as much of want as limit allows.
func within(want, limit authority) authority {
	switch {
	case want == nil, want.Unrestricted:
		return limit
	case limit == nil, limit.Unrestricted:
		return want
	}
	both := &workboard.WorkspaceAccess{Writable: want.Writable && limit.Writable}
	for _, root := range want.Roots {
		for _, bound := range limit.Roots {
			deeper := root
			if !encloses(bound, root) {
				deeper = bound
			}
			if encloses(root, deeper) && !slices.Contains(both.Roots, deeper) {
				both.Roots = append(both.Roots, deeper)
			}
		}
	}
	if len(both.Roots) == 0 && len(want.Roots) > 0 {
		both.Roots = limit.Roots // OpenClaw never stores an empty list
	}
	return both
}

// encloses must hold both as written and with symlinks resolved.
func encloses(parent, child string) bool {
	return parent == child || filepath.IsAbs(parent) && filepath.IsAbs(child) &&
		hostpath.Contains(filepath.Clean(parent), filepath.Clean(child)) && hostpath.Contains(hostpath.Canon(parent), hostpath.Canon(child))
}

// limitAuthority cuts a card's stored authority down to that in each text, and reports whether
// that changed it.
func limitAuthority(card table.Row, limits ...[]byte) (bool, error) {
	var automation map[string]jsontext.Value
	if text := card.Text("automation_json"); text != "" && json.Unmarshal([]byte(text), &automation, lenient, allowRepeats) != nil {
		return false, invalid("card.metadata.automation is not an object")
	}
	asked, sound := readAuthority(automation["workspaceAccess"])
	granted := asked
	for _, text := range limits {
		if limit := authorityIn(text); granted != nil || limit != nil {
			granted = within(granted, limit)
		}
	}
	if sound && reflect.DeepEqual(asked, granted) {
		return false, nil
	}
	if automation == nil {
		automation = map[string]jsontext.Value{}
	}
	switch {
	case granted == nil:
		delete(automation, "workspaceAccess")
	case granted.Unrestricted:
		automation["workspaceAccess"] = jsontext.Value(`{"unrestricted":true}`)
	default:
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
