package input

import "github.com/remit/remit/policy"

// StoredAuthority is what was stamped on a card when its workspace was saved.
type StoredAuthority struct {
	// none, restricted or unrestricted.
	Kind     string   `json:"kind"`
	Roots    []string `json:"roots"`
	Writable bool     `json:"writable"`
}

// Stored gives an authority, or nil for none, as the rules see it. An empty root names no folder, and is left out.
func Stored(authority *policy.Authority, spell func(root string) string) StoredAuthority {
	switch {
	case authority == nil:
		return StoredAuthority{Kind: "none"}
	case authority.Unrestricted:
		return StoredAuthority{Kind: "unrestricted", Writable: true}
	}
	stored := StoredAuthority{Kind: "restricted", Writable: authority.Writable}
	for _, root := range authority.Roots {
		if root != "" {
			stored.Roots = append(stored.Roots, spell(root))
		}
	}
	return stored
}

// Authority is the reverse of [Stored].
func (s StoredAuthority) Authority(spell func(root string) string) *policy.Authority {
	if s.Kind == "none" {
		return nil
	}
	authority := policy.Authority{Unrestricted: s.Kind == "unrestricted", Roots: s.Roots, Writable: s.Writable}
	return new(authority.Respell(spell))
}
