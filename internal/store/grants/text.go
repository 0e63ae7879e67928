package grants

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/openclaw/json5edit"
)

const newFile = `// Who may touch what. "remit grants" shows what this means, and "remit grant" edits it.
{
  version: 1,
}
`

// start writes the frame of a file that says nothing yet, below its comments.
func (d *Draft) start() {
	if d.root() != nil {
		return
	}
	frame := newFile
	if strings.TrimSpace(d.text) != "" && !strings.HasSuffix(d.text, "\n") {
		frame = "\n" + frame
	}
	if strings.Contains(d.text, "\r\n") {
		frame = strings.ReplaceAll(frame, "\n", "\r\n")
	}
	d.text += frame
}

// root is nil only before [Draft.start], since [Open] refuses a broken text.
func (d *Draft) root() *json5edit.Value {
	root, _ := json5edit.Parse(d.text)
	return root
}

func (d *Draft) entry(agent string) *json5edit.Value {
	root := d.root()
	if root == nil || root.Get(keyAgents) == nil || !root.Get(keyAgents).IsObject() {
		return nil
	}
	wanted, _ := d.agent(agent)
	for _, member := range root.Get(keyAgents).Items {
		if id, _ := d.agent(member.Key); member.Key == agent || id != "" && id == wanted {
			return member
		}
	}
	return nil
}

// holder is the object in which a kind has its key, or nil.
func (d *Draft) holder(agent string, kind Kind) *json5edit.Value {
	if kind == KindNever {
		return d.root()
	}
	return d.entry(agent)
}

// statement is the place of one grant in the text.
type statement struct {
	at             *json5edit.Value
	value, written string
	until          time.Time
}

func (d *Draft) statements(agent string, kind Kind) (all []statement) {
	holder := d.holder(agent, kind)
	if holder == nil || holder.Get(string(kind)) == nil {
		return nil
	}
	member, p := holder.Get(string(kind)), parser{names: d.names}
	if !kind.isList() {
		if s := p.readSwitch(member); s.On {
			return []statement{{at: member, until: s.Until}}
		}
		return nil
	}
	for _, value := range itemsOf(member) {
		item, _ := p.item(value, kind)
		all = append(all, statement{at: value, value: item.Value, written: item.Written, until: item.Until})
	}
	return all
}

// matches also finds an item with a mistake, by its spelling.
func (d *Draft) matches(grant Grant) func(statement) bool {
	value, _ := d.value(grant.Kind, grant.Value, true)
	return func(s statement) bool {
		return !grant.Kind.isList() || s.written == grant.Value || value != "" && s.value == value
	}
}

func (d *Draft) matching(grant Grant) []statement {
	matches := d.matches(grant)
	return slices.DeleteFunc(d.statements(grant.Agent, grant.Kind), func(s statement) bool { return !matches(s) })
}

// removeAll takes a list that it empties with it, unless a comment is left in that.
func (d *Draft) removeAll(agent string, kind Kind, unwanted func(statement) bool) (found bool) {
	for {
		all := d.statements(agent, kind)
		i := slices.IndexFunc(all, unwanted)
		if i < 0 {
			return found
		}
		d.text, found = all[i].at.Remove(), true
		if list := d.holder(agent, kind).Get(string(kind)); list != nil && list.Blank() {
			d.text = list.Remove()
		}
	}
}

func (d *Draft) insert(grant Grant) {
	holder, source := d.holder(grant.Agent, grant.Kind), d.source(grant)
	member := holder.Get(string(grant.Kind))
	switch {
	case member == nil && grant.Kind.isList():
		d.text = holder.AddSource(d.member(string(grant.Kind), "["+source+"]"))
	case member == nil:
		d.text = holder.AddSource(d.member(string(grant.Kind), source))
	case !grant.Kind.isList():
		d.text = member.Rewrite(source)
	case member.IsList():
		d.text = member.AddSource(source)
	default:
		d.text = member.Rewrite("[" + member.Source() + ", " + source + "]")
	}
}

// renew changes the expiry of a statement that has one.
func (d *Draft) renew(at *json5edit.Value, grant Grant) {
	switch {
	case !grant.Until.IsZero():
		d.text = at.Get(keyUntil).Rewrite(quoteMoment(grant.Until))
	case grant.Kind.isList():
		d.text = at.Get(keyUntil).Remove()
	default:
		d.text = at.Rewrite("true")
	}
}

// source spells a grant's value.
func (d *Draft) source(grant Grant) string {
	plain, members := "true", []string{}
	if grant.Kind.isList() {
		plain = json5edit.Quote(grant.Value)
	}
	if !grant.Until.IsZero() {
		members = append(members, d.member(keyUntil, quoteMoment(grant.Until)))
	}
	// Else it would become a mistake when its file is deleted.
	if grant.Kind.isList() && grant.Kind != KindMayAsk && slipIn(grant.Value) != "" {
		members = append(members, d.member(keyLiteral, "true"))
	}
	if len(members) == 0 {
		return plain
	}
	if grant.Kind.isList() {
		members = slices.Insert(members, 0, d.member(grant.Kind.valueKey(), plain))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func quoteMoment(moment time.Time) string { return json5edit.Quote(moment.Format(time.RFC3339)) }

var bareKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// member quotes its key unless the file's first is bare, so that strict JSON stays strict.
func (d *Draft) member(key, source string) string {
	if top := d.root().Items; len(top) == 0 || top[0].KeyIsQuoted() || !bareKey.MatchString(key) {
		key = json5edit.Quote(key)
	}
	return key + ": " + source
}

// emptyAgents gives each entry a line of its own, in a file that has lines.
func (d *Draft) emptyAgents() string {
	if d.root().EndsOnOwnLine() {
		return "{\n}"
	}
	return "{}"
}
