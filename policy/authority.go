package policy

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Authority is the part of the host that a worker may touch. A card stores one, a caller has one, and a run gets
// what both allow.
type Authority struct {
	Unrestricted bool     `json:"unrestricted"`
	Roots        []string `json:"roots"`
	Writable     bool     `json:"writable"`
	// Unknown keeps any other keys of a stored authority, so that they are written back. They grant nothing.
	Unknown jsontext.Value `json:",embed"`
}

// Respell gives the same authority with each root spelt another way, as by [path/filepath.FromSlash].
func (a Authority) Respell(spell func(root string) string) Authority {
	a.Roots = slices.Clone(a.Roots)
	for i, root := range a.Roots {
		a.Roots[i] = spell(root)
	}
	return a
}

// Equal reports whether two authorities say the same. Nil is none, and equals only nil.
func (a *Authority) Equal(b *Authority) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Unrestricted || b.Unrestricted:
		return a.Unrestricted == b.Unrestricted
	}
	return a.Writable == b.Writable &&
		slices.Equal(slices.Sorted(slices.Values(a.Roots)), slices.Sorted(slices.Values(b.Roots)))
}

// MarshalJSON writes the authority as OpenClaw stores it.
func (a Authority) MarshalJSON() ([]byte, error) { return marshal(a) }

// MarshalJSONTo leaves out what an unrestricted authority does not have.
func (a Authority) MarshalJSONTo(out *jsontext.Encoder) error {
	if a.Unrestricted {
		return json.MarshalEncode(out, struct {
			Unrestricted bool           `json:"unrestricted"`
			Unknown      jsontext.Value `json:",embed"`
		}{true, a.Unknown})
	}
	type restricted Authority
	return json.MarshalEncode(out, restricted(a))
}
