package configdoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/ident"
)

// Node is a value of the config that knows where it came from.
// A nil Node is an absent value, and every reading method accepts one.
type Node struct {
	value   any // nil, bool, float64, string, []*node or *object
	file    string
	parent  *Node
	step    any // its key or index in parent
	written origin
	ambient []string // the variables in it that only remit's own surroundings decided

	unexpanded string // the text as written, if it has a variable
}

// origin is a value's place in its own file, before includes were merged.
type origin struct {
	parent *Node
	step   any
}

// object keeps its keys in the order written.
type object struct {
	keys   []string
	fields map[string]*Node
}

func newObject(file string) *Node {
	return &Node{file: file, value: &object{fields: map[string]*Node{}}}
}

// Get follows the keys of objects.
func (n *Node) Get(path ...string) *Node {
	for _, name := range path {
		o, ok := as[*object](n)
		if !ok {
			return nil
		}
		n = o.fields[name]
	}
	return n
}

// At follows keys and indexes.
func (n *Node) At(key Key) *Node {
	for _, step := range key {
		if index, numbered := step.(int); numbered && index < len(n.Items()) {
			n = n.Items()[index]
		} else {
			n = n.Get(fmt.Sprint(step))
		}
	}
	return n
}

// Keys lists those of an object in the order written.
func (n *Node) Keys() []string {
	if o, ok := as[*object](n); ok {
		return o.keys
	}
	return nil
}

// set puts a field into an object.
func (n *Node) set(name string, child *Node) {
	o, _ := as[*object](n)
	if o.fields[name] == nil {
		o.keys = append(o.keys, name)
	}
	o.fields[name], child.parent, child.step = child, n, name
}

// add puts an item at the end of a list.
func (n *Node) add(child *Node) {
	child.parent, child.step = n, len(n.Items())
	n.value = append(n.Items(), child)
}

// walk visits n and everything in it.
func (n *Node) walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items() {
		item.walk(visit)
	}
	for _, name := range n.Keys() {
		n.Get(name).walk(visit)
	}
}

// Parent is the object or list that holds the value, or nil at the root.
func (n *Node) Parent() *Node { return n.parent }

// Key is the value's place in the whole config.
func (n *Node) Key() Key {
	var key Key
	for ; n != nil && n.parent != nil; n = n.parent {
		key = append(key, n.step)
	}
	slices.Reverse(key)
	return key
}

// Fault says what is wrong with the value, and where it is written.
func (n *Node) Fault(format string, args ...any) *Error {
	key := n.Key()
	for i, step := range key {
		// A variable that was pasted whole, as NAME=value, has its value in the key.
		name, _ := step.(string)
		if name, _, hasValue := strings.Cut(name, "="); hasValue {
			key[i] = name + "=…"
		}
	}
	return &Error{File: n.file, Key: key, Message: fmt.Sprintf(format, args...), written: n.writtenKey()}
}

// GetFolded finds a field of an object in any case.
func (n *Node) GetFolded(name string) *Node {
	for _, key := range n.Keys() {
		if ident.Fold(key) == ident.Fold(name) {
			return n.Get(key)
		}
	}
	return nil
}

// Label is the name of a value: its key or, in a list of arguments, the option before it.
func (n *Node) Label() string {
	index, inList := n.step.(int)
	if !inList {
		name, _ := n.step.(string)
		return name
	}
	if index == 0 || strings.HasPrefix(n.Text(), "-") {
		return ""
	}
	if before := n.parent.Items()[index-1].Text(); strings.HasPrefix(before, "--") && !strings.Contains(before, "=") {
		return before
	}
	return ""
}

// writtenKey is a value's place in its own file.
func (n *Node) writtenKey() (key Key) {
	for ; n.written.parent != nil; n = n.written.parent {
		key = append(key, n.written.step)
	}
	slices.Reverse(key)
	return key
}
