package migrate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/policy"
)

// authority is a card's stored authority. Nil is none, with which a card adopts its caller's.
type authority = *board.WorkspaceAccess

// maxAuthorities bounds the search of a broken record. A sound one has one at most.
const maxAuthorities = 16

// readAuthority takes one that it cannot understand to grant nothing.
func readAuthority(raw []byte) (s authority, sound bool) {
	if len(raw) > 0 && json.Unmarshal(raw, &s, lenient) != nil {
		return &board.WorkspaceAccess{}, false
	}
	return s, true
}

// authoritiesIn finds the authorities in JSON that may be broken. A text without one gives nil, for none.
func authoritiesIn(text []byte) (found []authority) {
	name := `workspaceAccess["']\s*(:|$)|[{,]\s*workspaceAccess\s*:`
	if plain := jsontext.Value(text).Clone(); plain.Format(lenient, allowRepeats,
		jsontext.PreserveRawStrings(false)) == nil {
		text, name = plain, `[{,]"workspaceAccess":` // with no escapes in its names
	}
	for i, at := range regexp.MustCompile(name).FindAllIndex(text, maxAuthorities+1) {
		raw, err := jsontext.NewDecoder(bytes.NewBuffer(text[at[1]:]), lenient).ReadValue()
		if err != nil || i == maxAuthorities {
			return []authority{{}}
		}
		next, _ := readAuthority(raw)
		found = append(found, next)
	}
	if found == nil {
		return []authority{nil}
	}
	return found
}

// narrow asks the policy what becomes of a card's authority when an agent with the wanted one
// rewrites the card. Where the policy leaves the card as it is, the limit stays.
func narrow(ctx context.Context, want, limit authority) (authority, error) {
	in := input.Gate{Version: input.GateVersion, Caller: input.Caller{Kind: "operator.admin"}}
	spellings := map[string]string{}
	if want != nil && !want.Unrestricted {
		in.Caller = input.Caller{Kind: "agent", SandboxMode: "all", Workspaces: canonical(want.Roots, spellings)}
		if want.Writable {
			in.Caller.WorkspaceAccess = "rw"
		}
	}
	in.Card.Authority.Kind = "unrestricted"
	if limit != nil && !limit.Unrestricted {
		// A link that leads into the limit today may lead elsewhere tomorrow, so it is not stored.
		clear(spellings)
		in.Card.Authority = input.StoredAuthority{
			Kind: "restricted", Roots: canonical(limit.Roots, spellings), Writable: limit.Writable,
		}
	}
	type answer struct {
		Narrows  bool             `json:"narrows"`
		Narrowed policy.Authority `json:"narrowed"`
	}
	edit, err := policy.Ask[answer](ctx, "gate.edit", in)
	if err != nil || !edit.Narrows {
		return limit, err
	}
	granted := &board.WorkspaceAccess{Writable: edit.Narrowed.Writable}
	for _, root := range edit.Narrowed.Roots {
		granted.Roots = append(granted.Roots, cmp.Or(spellings[root], filepath.FromSlash(root)))
	}
	return granted, nil
}

// canonical gives roots as the policy compares them, and notes how each was spelt.
func canonical(roots []string, spellings map[string]string) (paths []string) {
	for _, root := range roots {
		path := url.PathEscape(root) // a relative root names no certain folder, so it holds only itself
		if filepath.IsAbs(root) {
			path = filepath.ToSlash(hostpath.Canon(root))
		}
		paths, spellings[path] = append(paths, path), root
	}
	return paths
}

func sameAuthority(a, b authority) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Unrestricted == b.Unrestricted && a.Writable == b.Writable &&
		slices.Equal(slices.Sorted(slices.Values(a.Roots)), slices.Sorted(slices.Values(b.Roots)))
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
	if sound && sameAuthority(asked, granted) {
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
