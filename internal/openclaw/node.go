package openclaw

import (
	"fmt"
	"slices"
	"strings"
)

// node is a value of the config that knows where it came from.
// A nil node is an absent value, and every reading method accepts one.
type node struct {
	value   any // nil, bool, float64, string, []*node or *object
	file    string
	parent  *node
	step    any // its key or index in parent
	written origin
	ambient []string // the variables in it that only remit's own surroundings decided

	unexpanded string // the text as written, if it has a variable
}

// origin is a value's place in its own file, before includes were merged.
type origin struct {
	parent *node
	step   any
}

// object keeps its keys in the order written.
type object struct {
	keys   []string
	fields map[string]*node
}

func newObject(file string) *node {
	return &node{file: file, value: &object{fields: map[string]*node{}}}
}

func as[T any](n *node) (value T, ok bool) {
	if n != nil {
		value, ok = n.value.(T)
	}
	return value, ok
}

func is[T any](n *node) bool {
	_, ok := as[T](n)
	return ok
}

// optional returns nil for an absent value.
func optional[T any](n *node) *T {
	if value, ok := as[T](n); ok {
		return &value
	}
	return nil
}

func valueOr[T any](n *node, fallback T) T {
	if value, ok := as[T](n); ok {
		return value
	}
	return fallback
}

func (n *node) get(path ...string) *node {
	for _, name := range path {
		o, ok := as[*object](n)
		if !ok {
			return nil
		}
		n = o.fields[name]
	}
	return n
}

func (n *node) at(key Key) *node {
	for _, step := range key {
		if index, numbered := step.(int); numbered && index < len(n.items()) {
			n = n.items()[index]
		} else {
			n = n.get(fmt.Sprint(step))
		}
	}
	return n
}

func (n *node) keys() []string {
	if o, ok := as[*object](n); ok {
		return o.keys
	}
	return nil
}

func (n *node) items() []*node { return valueOr[[]*node](n, nil) }

func (n *node) text() string { return valueOr(n, "") }

// texts returns nil for an absent list and an empty slice for an empty one.
func (n *node) texts() []string {
	if !is[[]*node](n) {
		return nil
	}
	list := make([]string, len(n.items()))
	for i, item := range n.items() {
		list[i] = item.text()
	}
	return list
}

// plain returns the value as encoding/json would give it.
func (n *node) plain() any {
	if is[[]*node](n) {
		items := make([]any, len(n.items()))
		for i, item := range n.items() {
			items[i] = item.plain()
		}
		return items
	}
	if !is[*object](n) {
		return valueOr[any](n, nil)
	}
	fields := map[string]any{}
	for _, name := range n.keys() {
		fields[name] = n.get(name).plain()
	}
	return fields
}

// set puts a field into an object.
func (n *node) set(name string, child *node) {
	o, _ := as[*object](n)
	if o.fields[name] == nil {
		o.keys = append(o.keys, name)
	}
	o.fields[name], child.parent, child.step = child, n, name
}

// add puts an item at the end of a list.
func (n *node) add(child *node) {
	child.parent, child.step = n, len(n.items())
	n.value = append(n.items(), child)
}

// walk visits n and everything in it.
func (n *node) walk(visit func(*node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.items() {
		item.walk(visit)
	}
	for _, name := range n.keys() {
		n.get(name).walk(visit)
	}
}

func (n *node) key() Key {
	var key Key
	for ; n != nil && n.parent != nil; n = n.parent {
		key = append(key, n.step)
	}
	slices.Reverse(key)
	return key
}

func (n *node) fault(format string, args ...any) *ConfigError {
	key := n.key()
	for i, step := range key {
		// A variable that was pasted whole, as NAME=value, has its value in the key.
		name, _ := step.(string)
		if name, _, hasValue := strings.Cut(name, "="); hasValue {
			key[i] = name + "=…"
		}
	}
	return &ConfigError{File: n.file, Key: key, Message: fmt.Sprintf(format, args...), written: n.writtenKey()}
}
