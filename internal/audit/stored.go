package audit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/audit/graph"
)

// Stored is a [Result] as its JSON has it. Thousands of entries may except the same protected paths, so each such
// list is kept once, and an entry has its key.
type Stored struct {
	Version    int                 `json:"version"`
	Evidence   Evidence            `json:"evidence"`
	Findings   []Finding           `json:"findings"`
	Access     []storedAccess      `json:"access"`
	Graph      []storedNode        `json:"graph,omitempty"`
	IfEnforced *storedMap          `json:"ifEnforced,omitempty"`
	Protected  map[string][]string `json:"protected,omitempty"`
}

type storedMap struct {
	Access []storedAccess `json:"access"`
	Graph  []storedNode   `json:"graph,omitempty"`
}

type storedAccess struct {
	Access
	ExceptProtected string `json:"exceptProtected,omitempty"`
}

type storedNode struct {
	graph.Node
	Paths []storedPath `json:"grants,omitempty"`
}

type storedPath struct {
	graph.HeldPath
	ExceptProtected string `json:"exceptProtected,omitempty"`
}

// MarshalJSONTo writes the result as it is [Stored].
func (r Result) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, r.Stored())
}

// Stored gives the result in the shape of its JSON.
func (r Result) Stored() Stored {
	p := packer{protected: r.Evidence.Protected(), keys: map[string]string{}, lists: map[string][]string{}}
	own := p.pack(Map{r.Access, r.Graph})
	stored := Stored{
		Version: r.Version, Evidence: r.Evidence, Findings: r.Findings, Access: own.Access, Graph: own.Graph,
		Protected: p.lists,
	}
	if r.IfEnforced != nil {
		stored.IfEnforced = new(p.pack(*r.IfEnforced))
	}
	return stored
}

type packer struct {
	protected Protected
	keys      map[string]string // by the list's paths
	lists     map[string][]string
}

func (p packer) pack(m Map) storedMap {
	stored := storedMap{Access: make([]storedAccess, len(m.Access))}
	for i, a := range m.Access {
		entry := &stored.Access[i]
		entry.Access = a
		entry.Except, entry.ExceptProtected = p.split(a.Except)
	}
	for _, n := range m.Graph {
		paths := make([]storedPath, len(n.Paths))
		for i, given := range n.Paths {
			paths[i].HeldPath = given
			paths[i].Except, paths[i].ExceptProtected = p.split(given.Except)
		}
		stored.Graph = append(stored.Graph, storedNode{n, paths})
	}
	return stored
}

func (p packer) split(except []string) (named []string, key string) {
	named, protected := p.protected.Split(except)
	if protected == nil {
		return named, ""
	}
	paths := strings.Join(protected, "\x00")
	if p.keys[paths] == "" {
		p.keys[paths] = strconv.Itoa(len(p.keys) + 1)
		p.lists[p.keys[paths]] = protected
	}
	return named, p.keys[paths]
}

// result gives each entry all its exceptions again.
func (s Stored) result() (Result, error) {
	u := unpacker{lists: s.Protected, joined: map[string][]string{}}
	own := u.unpack(storedMap{s.Access, s.Graph})
	r := Result{Version: ResultVersion, Evidence: s.Evidence, Findings: s.Findings, Access: own.Access, Graph: own.Graph}
	if s.IfEnforced != nil {
		r.IfEnforced = new(u.unpack(*s.IfEnforced))
	}
	return r, u.err
}

type unpacker struct {
	lists  map[string][]string
	joined map[string][]string // shared by the entries that except the same
	err    error
}

func (u *unpacker) unpack(stored storedMap) Map {
	m := Map{Access: make([]Access, len(stored.Access))}
	for i, entry := range stored.Access {
		entry.Except = u.join(entry.Except, entry.ExceptProtected)
		m.Access[i] = entry.Access
	}
	for _, n := range stored.Graph {
		if len(n.Holders) == 0 {
			u.err = errors.New("a node of its graph has no holder")
		}
		for _, given := range n.Paths {
			given.Except = u.join(given.Except, given.ExceptProtected)
			n.Node.Paths = append(n.Node.Paths, given.HeldPath)
		}
		m.Graph = append(m.Graph, n.Node)
	}
	return m
}

func (u *unpacker) join(named []string, key string) []string {
	if key != "" && u.lists[key] == nil {
		u.err = fmt.Errorf("it lacks the list %q of protected paths", key)
	}
	both := key + "\x00" + strings.Join(named, "\x00")
	if u.joined[both] == nil {
		u.joined[both] = slices.Sorted(slices.Values(slices.Concat(named, u.lists[key])))
	}
	return u.joined[both]
}
