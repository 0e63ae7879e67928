package migrate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/sqlite"
)

// Difference is one field in which a held record differs from the one in use. A side that lacks
// the field is empty, and a value that may be secret reads "(hidden)".
type Difference struct {
	Field   string `json:"field"`
	Current string `json:"current"`
	Legacy  string `json:"legacy"`
}

const hidden = "(hidden)"

func (h *home) differences(ctx context.Context, kept *keptRecord) ([]Difference, error) {
	all := []Difference{}
	legacy, err := h.decode(ctx, kept, kept.original)
	if why := new(flaw); errors.As(err, &why) {
		return all, nil
	} else if err != nil {
		return nil, err
	}
	current, err := h.inUse(ctx, legacy[0])
	if len(current) == 0 {
		return all, err
	}
	all = compareRows("", rowsIn(current, legacy[0].Table), legacy[:1], all)
	for _, child := range board.CardChildren {
		ours, theirs := rowsIn(current, child.Table), rowsIn(legacy, child.Table)
		for i := range max(len(ours), len(theirs)) {
			path := child.Field
			if child.List {
				path += "[" + strconv.Itoa(i) + "]"
			}
			all = compareRows(path, ours[min(i, len(ours)):], theirs[min(i, len(theirs)):], all)
		}
	}
	// A worker may have quoted its token in a comment or a log.
	tokens := slices.Concat(claimTokens(current[0]), claimTokens(legacy[0]))
	for i, d := range all {
		all[i].Current, all[i].Legacy = withoutTokens(d.Current, tokens), withoutTokens(d.Legacy, tokens)
	}
	prompts, err := h.prompts(ctx, current[0], legacy[0])
	for i, d := range all {
		all[i].Current, all[i].Legacy = flows.Redact(d.Current, prompts...), flows.Redact(d.Legacy, prompts...)
	}
	return all, err
}

// prompts gives the texts of a flow or a task that can tell a worker its claim token, which others then repeat.
func (h *home) prompts(ctx context.Context, current, legacy sqlite.Row) ([]string, error) {
	switch current.Table.Name {
	case flows.TasksTable.Name:
		return []string{current.Text("task"), legacy.Text("task")}, nil
	case flows.FlowsTable.Name:
		children, err := sqlite.Texts(
			ctx, h.conn, "SELECT task FROM task_runs WHERE parent_flow_id = ?", current.Text("flow_id"),
		)
		return append(children, current.Text("goal"), legacy.Text("goal")), err
	}
	return nil, nil
}

func claimTokens(card sqlite.Row) []string {
	at := card.Table.Index("claim_json")
	if at < 0 {
		return nil
	}
	return tokensIn(fmt.Sprintf("%s", card.Values[at]))
}

// tokenMember takes a token that has lost one of its quotes or both, but no word as short as null.
var tokenMember = regexp.MustCompile(`"token"\s*:\s*(?:"([^"]+)|([\w-]{8,}))`)

// tokensIn goes by the text, which need not be valid JSON.
func tokensIn(text string) (tokens []string) {
	for _, match := range tokenMember.FindAllStringSubmatch(text, -1) {
		token := strings.TrimRight(match[1]+match[2], ",}] \t\r\n")
		if token != "" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func withoutTokens(text string, tokens []string) string {
	for _, token := range tokens {
		text = strings.ReplaceAll(text, token, hidden)
	}
	return text
}

// compareRows adds the differences between the first rows of two lists, one of which may be empty.
func compareRows(path string, current, legacy []sqlite.Row, all []Difference) []Difference {
	switch {
	case len(current) == 0:
		current = []sqlite.Row{legacy[0].Table.NewRow()}
	case len(legacy) == 0:
		legacy = []sqlite.Row{current[0].Table.NewRow()}
	case samePart(legacy[0], current[0]):
		return all
	}
	t := current[0].Table
	for _, name := range sqlite.Differing(current[0], legacy[0]) {
		at := t.Index(name)
		field := strings.Trim(path+"."+t.Columns[at].Field, ".")
		switch {
		case !strings.HasPrefix(t.Name, "workboard_") || name == "content":
			field = name
		case name == "card_id" && path != "", name == "ordinal", field == "":
			continue
		}
		ours := leaves(field, t.Columns[at], current[0].Values[at])
		theirs := leaves(field, t.Columns[at], legacy[0].Values[at])
		both := maps.Clone(ours)
		maps.Copy(both, theirs)
		for _, leaf := range slices.Sorted(maps.Keys(both)) {
			if ours[leaf] != theirs[leaf] {
				all = append(all, Difference{leaf, ours[leaf].shown(), theirs[leaf].shown()})
			}
		}
	}
	return all
}

type leafValue struct {
	text   string
	secret bool
}

func (v leafValue) shown() string {
	if v.secret {
		return hidden
	}
	return v.text
}

// leaves takes a column's value apart, by path.
func leaves(field string, column sqlite.Column, value any) map[string]leafValue {
	all := map[string]leafValue{}
	text := fmt.Sprint(value)
	if blob, ok := value.([]byte); ok {
		text = string(blob)
	}
	var tree any
	switch {
	case sqlite.Blank(value):
	case column.Kind == sqlite.Blob:
		all[field] = leafValue{text: fmt.Sprintf("%d bytes, SHA-256 %.6x", len(text), sha256.Sum256([]byte(text)))}
	case column.Kind != sqlite.JSON:
		all[field] = leafValue{text: text}
	case json.Unmarshal([]byte(text), &tree, lenient, allowRepeats) != nil:
		all[field] = leafValue{text, true}
	default:
		addLeaves(all, field, tree)
	}
	return all
}

func addLeaves(all map[string]leafValue, path string, tree any) {
	if members, ok := tree.(map[string]any); ok && len(members) > 0 && strings.Count(path, ".") < 4 {
		for name, member := range members {
			addLeaves(all, path+"."+name, member)
		}
		return
	}
	text, isText := tree.(string)
	if !isText {
		encoded, _ := json.Marshal(tree, json.Deterministic(true), lenient) // it has just been decoded
		text = string(encoded)
	}
	all[path] = leafValue{text, maySecret(path) || !isText && strings.Contains(text, `":`)}
}

// maySecret errs towards hiding: a flow's state is whatever its controller put there.
func maySecret(path string) bool {
	if rest, ok := strings.CutPrefix(path, "metadata.claim"); ok {
		return !slices.Contains([]string{".ownerId", ".claimedAt", ".lastHeartbeatAt", ".expiresAt"}, rest)
	}
	return slices.ContainsFunc([]string{
		"_json", "token", "secret", "password", "credential", "apikey", "api_key", "authorization",
	},
		func(word string) bool { return strings.Contains(strings.ToLower(path), word) })
}
