package configdoc

import "cmp"

func as[T any](n *Node) (value T, ok bool) {
	if n != nil {
		value, ok = n.value.(T)
	}
	return value, ok
}

func holds[T any](n *Node) bool {
	_, ok := as[T](n)
	return ok
}

// Optional returns nil unless the value is a T: a bool, a float64 or a string.
func Optional[T any](n *Node) *T {
	if value, ok := as[T](n); ok {
		return &value
	}
	return nil
}

func orElse[T any](n *Node, fallback T) T {
	if value, ok := as[T](n); ok {
		return value
	}
	return fallback
}

// The tests of a value's type.

func (n *Node) IsObject() bool { return holds[*object](n) }
func (n *Node) IsList() bool   { return holds[[]*Node](n) }
func (n *Node) IsText() bool   { return holds[string](n) }
func (n *Node) IsBool() bool   { return holds[bool](n) }

// Each of these gives the fallback for a value that is absent or of another type.

func (n *Node) BoolOr(fallback bool) bool         { return orElse(n, fallback) }
func (n *Node) TextOr(fallback string) string     { return orElse(n, fallback) }
func (n *Node) NumberOr(fallback float64) float64 { return orElse(n, fallback) }

// Items gives those of a list.
func (n *Node) Items() []*Node { return orElse[[]*Node](n, nil) }

// Text is empty unless the value is a string.
func (n *Node) Text() string { return n.TextOr("") }

// Texts returns nil for an absent list and an empty slice for an empty one.
func (n *Node) Texts() []string {
	if !n.IsList() {
		return nil
	}
	list := make([]string, len(n.Items()))
	for i, item := range n.Items() {
		list[i] = item.Text()
	}
	return list
}

// Plain returns the value as encoding/json would give it.
func (n *Node) Plain() any {
	if n.IsList() {
		items := make([]any, len(n.Items()))
		for i, item := range n.Items() {
			items[i] = item.Plain()
		}
		return items
	}
	if !n.IsObject() {
		return orElse[any](n, nil)
	}
	fields := map[string]any{}
	for _, name := range n.Keys() {
		fields[name] = n.Get(name).Plain()
	}
	return fields
}

// Unexpanded gives a text as it is written, with the names of its variables.
func (n *Node) Unexpanded() string { return cmp.Or(n.unexpanded, n.Text()) }

// Ambient lists the variables in a value, at any depth, that only remit's own surroundings decided.
func (n *Node) Ambient() (references []string) {
	n.walk(func(inner *Node) { references = append(references, inner.ambient...) })
	return references
}
