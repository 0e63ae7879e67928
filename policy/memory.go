package policy

import (
	"context"
	"errors"
	"reflect"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// spareMemory is how many facts and values may be added to those of the first input.
const spareMemory = 10_000

// Most rules ask only whether a card is confined, so they need not be run again for each new authority.
var confinedRule = ast.MustParseRef("data.remit.gate.confined")

// memory keeps the value of each rule under the facts that the rule can read.
type memory struct {
	facts    *factTable
	readings map[*program]*readings
	values   map[valueKey]*ast.Term // nil for a rule that is undefined
	decoded  map[decodedKey]reflect.Value
	limit    int
}

type valueKey struct {
	rule  *ast.TreeNode
	facts string
}

// given supplies the value of a rule, which is then not evaluated.
type given struct {
	rule  ast.Ref
	value *ast.Term
}

func newMemory(immutable bool) *memory {
	return &memory{
		facts: newFactTable(immutable), readings: map[*program]*readings{},
		values: map[valueKey]*ast.Term{}, decoded: map[decodedKey]reflect.Value{},
	}
}

func (m *memory) full() bool {
	size := m.facts.size() + len(m.values)
	if m.limit == 0 {
		m.limit = 2*size + spareMemory
	}
	return size > m.limit
}

// evaluate gives the value of a rule, and works out only what it has not seen with these facts.
func (m *memory) evaluate(ctx context.Context, p *program, rule ast.Ref, in Input, supplied given, tracer topdown.QueryTracer) (*ast.Term, error) {
	if m.readings[p] == nil {
		m.readings[p] = newReadings(p.compiler, supplied.rule, confinedRule)
	}
	run := &recall{
		VirtualCache: topdown.NewVirtualCache(), memory: m, readings: m.readings[p],
		input: m.facts.value(reflect.ValueOf(&in).Elem()),
	}
	run.VirtualCache.Put(supplied.rule, supplied.value)
	value := func(rule ast.Ref) (*ast.Term, error) {
		if value, undefined := run.Get(rule); value != nil {
			return value, nil
		} else if undefined {
			return nil, errUndefined
		}
		value, err := p.evaluate(ctx, rule, run.input, run, tracer)
		if err != nil && !errors.Is(err, errUndefined) {
			// OPA stores a rule's first value before it finds that a second one conflicts.
			clear(m.values)
		}
		return value, err
	}
	if _, err := value(confinedRule); err != nil && !errors.Is(err, errUndefined) {
		return nil, err
	}
	return value(rule)
}

// recall is OPA's cache of rule values for one evaluation, backed by the memory of earlier ones.
type recall struct {
	topdown.VirtualCache
	memory   *memory
	readings *readings
	input    ast.Value
	numbers  []uint32 // of the parts, plus one; zero until it is looked up
	// depth counts the open "with" clauses, under which rules see other facts.
	depth int
}

func (r *recall) Push() { r.depth++; r.VirtualCache.Push() }

func (r *recall) Pop() { r.depth--; r.VirtualCache.Pop() }

func (r *recall) Get(ref ast.Ref) (value *ast.Term, undefined bool) {
	if value, undefined = r.VirtualCache.Get(ref); value != nil || undefined {
		return value, undefined
	}
	key, ok := r.key(ref)
	if !ok {
		return nil, false
	}
	value, known := r.memory.values[key]
	if known {
		r.VirtualCache.Put(ref, value)
	}
	return value, known && value == nil
}

func (r *recall) Put(ref ast.Ref, value *ast.Term) {
	r.VirtualCache.Put(ref, value)
	if key, ok := r.key(ref); ok {
		r.memory.values[key] = value
	}
}

// key exists for the whole value of a rule, and not for a function's call or a part of a value.
func (r *recall) key(ref ast.Ref) (valueKey, bool) {
	if r.depth > 0 {
		return valueKey{}, false
	}
	node := r.readings.compiler.RuleTree
	for _, step := range ref {
		switch step.Value.(type) {
		case ast.Var, ast.String:
			node = node.Child(step.Value)
		default:
			node = nil
		}
		if node == nil {
			return valueKey{}, false
		}
	}
	if len(node.Values) == 0 {
		return valueKey{}, false
	}
	numbers := make([]byte, 0, 256)
	for _, part := range r.readings.of(node) {
		numbers = appendNumber(numbers, r.number(part))
	}
	return valueKey{node, string(numbers)}, true
}

func (r *recall) number(part int) uint32 {
	r.numbers = append(r.numbers, make([]uint32, len(r.readings.parts)-len(r.numbers))...)
	if r.numbers[part] == 0 {
		r.numbers[part] = 1 + r.memory.facts.number(r.find(r.readings.parts[part]))
	}
	return r.numbers[part]
}

// find gives nil for a key that is absent or a rule that is undefined.
func (r *recall) find(part ast.Ref) ast.Value {
	if part.HasPrefix(ast.InputRootRef) {
		value, _ := r.input.Find(part[1:])
		return value
	}
	if value, _ := r.VirtualCache.Get(part); value != nil {
		return value.Value
	}
	return nil
}
