package policy

import (
	"encoding/binary"
	"reflect"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/open-policy-agent/opa/v1/ast"
)

// factTable turns inputs into the Rego values that their JSON would give. Equal facts become one
// and the same value, so that a number can stand for each, however large it is.
type factTable struct {
	numbers    map[ast.Value]uint32
	composites map[compositeKey]ast.Value
	// lists is nil unless the caller has promised not to change a list that it has passed.
	lists map[listKey]ast.Value
}

type compositeKey struct {
	kind  reflect.Type
	parts string
}

type listKey struct {
	kind   reflect.Type
	first  unsafe.Pointer
	length int
}

func newFactTable(immutable bool) *factTable {
	table := &factTable{numbers: map[ast.Value]uint32{}, composites: map[compositeKey]ast.Value{}}
	if immutable {
		table.lists = map[listKey]ast.Value{}
	}
	return table
}

// number stands for a value that this table made, or for nil.
func (t *factTable) number(value ast.Value) uint32 {
	number, known := t.numbers[value]
	if !known {
		number = uint32(len(t.numbers))
		t.numbers[value] = number
	}
	return number
}

func appendNumber(key []byte, number uint32) []byte {
	return binary.LittleEndian.AppendUint32(key, number)
}

func (t *factTable) size() int { return len(t.numbers) + len(t.lists) }

func (t *factTable) value(fact reflect.Value) ast.Value {
	switch fact.Kind() {
	case reflect.String:
		text := fact.String()
		if !utf8.ValidString(text) {
			text = string([]rune(text))
		}
		return ast.String(text)
	case reflect.Bool:
		return ast.Boolean(fact.Bool())
	case reflect.Int, reflect.Int64:
		return ast.IntNumberTerm(int(fact.Int())).Value
	case reflect.Struct:
		return t.composite(fact.Type(), fact.NumField(), fact.Field)
	case reflect.Slice:
		return t.list(fact)
	case reflect.Interface: // a step of a Key
		return t.value(fact.Elem())
	case reflect.Float64:
		return ast.FloatNumberTerm(fact.Float()).Value
	}
	return ast.Null{}
}

func (t *factTable) list(fact reflect.Value) ast.Value {
	key := listKey{fact.Type(), fact.UnsafePointer(), fact.Len()}
	list, known := t.lists[key]
	if !known {
		list = t.composite(fact.Type(), fact.Len(), fact.Index)
		if t.lists != nil {
			t.lists[key] = list
		}
	}
	return list
}

func (t *factTable) composite(kind reflect.Type, count int, part func(int) reflect.Value) ast.Value {
	parts, numbers := make([]ast.Value, 0, 16), make([]byte, 0, 64)
	for i := range count {
		parts = append(parts, t.value(part(i)))
		numbers = appendNumber(numbers, t.number(parts[i]))
	}
	if made, known := t.composites[compositeKey{kind, string(numbers)}]; known {
		return made
	}
	terms := make([]*ast.Term, count)
	for i, part := range parts {
		terms[i] = ast.NewTerm(part)
	}
	var made ast.Value
	if kind.Kind() == reflect.Slice {
		made = ast.NewArray(terms...)
	} else {
		object := ast.NewObjectWithCapacity(count)
		for i, key := range jsonKeys(kind) {
			object.Insert(key, terms[i])
		}
		made = object
	}
	t.composites[compositeKey{kind, string(numbers)}] = made
	return made
}

var knownJSONKeys sync.Map

func jsonKeys(kind reflect.Type) []*ast.Term {
	if keys, known := knownJSONKeys.Load(kind); known {
		return keys.([]*ast.Term)
	}
	var keys []*ast.Term
	for field := range kind.Fields() {
		keys = append(keys, ast.StringTerm(field.Tag.Get("json")))
	}
	knownJSONKeys.Store(kind, keys)
	return keys
}
