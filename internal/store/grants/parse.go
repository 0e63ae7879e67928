package grants

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// version is that of the format. A file that names none has the first.
const version = 1

const (
	keyVersion = "version"
	keyAgents  = "agents"
	keyUntil   = "until"
	keyLiteral = "literal"
)

// entryDepth is how far an entry nests: a list, an item in it, and its path.
const entryDepth = 3

var entryKeys = []string{
	string(KindRead), string(KindWrite), string(KindMayAsk), string(KindNetwork), string(KindHost),
	string(KindRequireApproval),
}

type parser struct {
	names
	file  File
	entry string // the agent whose entry is being read
}

// Parse is [Read] for a text.
func Parse(state statedir.State, text string, roster []string) File {
	p := parser{names: newNames(state, roster)}
	p.file = File{Found: true, Path: source(state), Agents: map[string]Entry{}}
	root, err := json5edit.Parse(text)
	if syntax, broken := errors.AsType[*json5edit.SyntaxError](err); broken {
		p.file.addMistake(syntax.Line, "", describeSyntax(syntax))
		p.salvage(text)
		return p.file
	}
	p.top(root)
	slices.SortStableFunc(p.file.Mistakes, func(a, b Mistake) int { return a.Line - b.Line })
	if written := versionOf(root); written > version {
		// What looks wrong in a later format may be right.
		p.file.Mistakes = nil
		p.mistake(root.Get(keyVersion), "the file is from a newer remit (format %d); upgrade to read it", written)
	}
	return p.file
}

func describeSyntax(syntax *json5edit.SyntaxError) string {
	switch {
	case syntax.Empty:
		return "the file says nothing. To bind no agent, write {} in it or delete it"
	case syntax.Cut:
		return "not valid JSON5: the file ends before its brackets are closed"
	}
	return "not valid JSON5: look for a missing comma, quote or bracket here or just before"
}

// salvage keeps, of a text that does not parse, the entries that are sound and leave their agent the host.
func (p *parser) salvage(text string) {
	seen := map[string]bool{}
	for key, value := range json5edit.Salvage(text, entryDepth) {
		id, err := p.agent(key)
		if err != nil {
			continue
		}
		delete(p.file.Agents, id)
		if !seen[id] && value != nil && value.Get(string(KindHost)) != nil {
			trial := parser{names: p.names}
			if entry := trial.readEntry(value); entry.Host.On && len(trial.file.Mistakes) == 0 {
				p.file.Agents[id] = entry
			}
		}
		seen[id] = true
	}
}

func (p *parser) mistake(at *json5edit.Value, format string, args ...any) {
	p.file.addMistake(at.Line(), p.entry, fmt.Sprintf(format, args...))
}

// members yields those of an object's members that have one of the keys, and takes the others for mistakes.
func (p *parser) members(object *json5edit.Value, keys ...string) iter.Seq[*json5edit.Value] {
	return func(yield func(*json5edit.Value) bool) {
		lines := map[string]int{}
		for _, member := range object.Items {
			first, repeated := lines[member.Key]
			switch {
			case !slices.Contains(keys, member.Key):
				p.mistake(member, "unknown key %.80q%s", member.Key, suggest(member.Key, keys))
				continue
			case repeated:
				p.mistake(member, "%s is given again, after line %d", member.Key, first)
			default:
				lines[member.Key] = member.Line()
			}
			if !yield(member) {
				return
			}
		}
	}
}

func suggest(name string, known []string) string {
	if near := lenient.DidYouMean(name, known); near != "" {
		return near
	}
	return fmt.Sprintf(" (known here: %s)", listed(known))
}

// versionOf is 0 for a version that is no whole number, with or without quotes.
func versionOf(root *json5edit.Value) int {
	written := root.Get(keyVersion)
	if written == nil {
		return 1
	}
	number, _ := json5edit.Decode(cmp.Or(written.Text(), written.Source())).(float64)
	if number != math.Trunc(number) || number < 1 || number > math.MaxInt32 {
		return 0
	}
	return int(number)
}

func (p *parser) top(root *json5edit.Value) {
	if !root.IsObject() {
		p.mistake(root, "the file must hold an object, such as {version: 1, never: [], agents: {}}")
		return
	}
	if versionOf(root) == 0 {
		p.mistake(root.Get(keyVersion), "version must be the number %d", version)
	}
	for member := range p.members(root, keyVersion, string(KindNever), keyAgents) {
		switch member.Key {
		case string(KindNever):
			p.file.Never = append(p.file.Never, p.list(member, KindNever)...)
		case keyAgents:
			p.agents(member)
		}
	}
}

func (p *parser) agents(agents *json5edit.Value) {
	if !agents.IsObject() {
		p.mistake(agents, "agents must be an object, such as {main: {read: [\"~/notes\"]}}")
		return
	}
	for _, member := range agents.Items {
		id, err := p.agent(member.Key)
		if err != nil {
			p.mistake(member, "%v", err)
		}
		p.entry = id
		entry := p.readEntry(member)
		if first, repeated := p.file.Agents[id]; repeated {
			p.mistake(member, "agent %s has an entry already, on line %d", id, first.Line)
		} else if id != "" {
			p.file.Agents[id] = entry
		}
		p.entry = ""
	}
}

func (p *parser) readEntry(object *json5edit.Value) Entry {
	entry := Entry{Line: object.Line()}
	if !object.IsObject() {
		p.mistake(object, "an agent's entry must be an object, such as {read: [\"~/notes\"]} or {host: true}")
		return entry
	}
	for member := range p.members(object, entryKeys...) {
		switch kind := Kind(member.Key); kind {
		case KindRead:
			entry.Read = p.list(member, kind)
		case KindWrite:
			entry.Write = p.list(member, kind)
		case KindMayAsk:
			entry.MayAsk = p.list(member, kind)
		case KindNetwork:
			entry.Network = p.readSwitch(member)
		case KindHost:
			entry.Host = p.readSwitch(member)
		default:
			entry.RequireApproval = p.boolean(member)
		}
	}
	return entry
}

func (p *parser) boolean(member *json5edit.Value) bool {
	if member.Source() != "true" && member.Source() != "false" {
		p.mistake(member, "%s must be true or false, with no quotes", member.Key)
	}
	return member.Source() == "true"
}

func (p *parser) readSwitch(member *json5edit.Value) Switch {
	if !member.IsObject() {
		return Switch{On: p.boolean(member)}
	}
	if len(member.Items) == 0 {
		p.mistake(member, "%s must be true, false or {until: \"2030-01-31\"}", member.Key)
	}
	var until time.Time
	for field := range p.members(member, keyUntil) {
		until = p.until(field)
	}
	return Switch{On: !until.IsZero(), Until: until}
}

// itemsOf takes a single item for a list of one.
func itemsOf(list *json5edit.Value) []*json5edit.Value {
	switch {
	case list == nil:
		return nil
	case list.IsList():
		return list.Items
	}
	return []*json5edit.Value{list}
}

func (p *parser) list(list *json5edit.Value, kind Kind) (items []Item) {
	for _, value := range itemsOf(list) {
		if item, sound := p.item(value, kind); sound {
			items = append(items, item)
		}
	}
	return items
}

// valueKey names the value in an item that is an object.
func (k Kind) valueKey() string {
	if k == KindMayAsk {
		return "agent"
	}
	return "path"
}

func (p *parser) item(value *json5edit.Value, kind Kind) (item Item, sound bool) {
	before := len(p.file.Mistakes)
	name, literal := value, false
	if value.IsObject() {
		name = value.Get(kind.valueKey())
		for field := range p.members(value, kind.valueKey(), keyUntil, keyLiteral) {
			switch field.Key {
			case keyUntil:
				item.Until = p.until(field)
			case keyLiteral:
				literal = p.boolean(field)
			}
		}
	}
	if name == nil || !name.IsText() {
		p.mistake(value, "%s takes each %s in quotes, or as {%[2]s: \"…\", until: \"…\"}", kind, kind.valueKey())
		return item, false
	}
	var err error
	item.Written, item.Line = name.Text(), value.Line()
	item.Value, err = p.value(kind, item.Written, literal)
	if err != nil {
		p.mistake(name, "%v", err)
	}
	return item, len(p.file.Mistakes) == before
}

func (p *parser) until(field *json5edit.Value) time.Time {
	moment, ok := parseMoment(field.Text())
	if !ok {
		p.mistake(field, `until must be a date or a time that exists, as in "2030-01-31" or "2030-01-31T18:00:00Z"`)
	}
	return moment
}
