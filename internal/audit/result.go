// Package audit reviews who can reach which host path. It changes nothing.
package audit

import (
	"time"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/store/approval"
	"github.com/remit/remit/policy"
)

// ResultVersion is the version of the JSON of a [Result], which users keep as a baseline.
const ResultVersion = 2

// What [Evidence.Routes] says of the access map.
const (
	AllRoutes  = "all"
	SomeRoutes = "some" // one for each step
)

// Result is one review. Every format is made from it, and it holds no secret.
type Result struct {
	Version  int       `json:"version"`
	Evidence Evidence  `json:"evidence"`
	Findings []Finding `json:"findings"` // most severe first
	Access   []Access  `json:"access"`
	// Graph holds every route, in a size that grows with the holders and not with their pairs.
	Graph []graph.Node `json:"graph,omitempty"`
	// IfEnforced is what the grants would leave the agents, where they are not counted. It lets a baseline that was
	// saved with no Gateway show a grant that has widened.
	IfEnforced *Map `json:"-"`
	// Plugin is what the Gateway proved.
	Plugin status.Status `json:"-"`
	// Notes are for stderr: what was absent and taken as empty.
	Notes []string `json:"-"`
}

// Map is the direct access of some holders, with the graph that has their routes.
type Map struct {
	Access []Access
	Graph  []graph.Node
}

// Evidence says what was reviewed, and what could not be.
type Evidence struct {
	Host            string    `json:"host"`
	Time            time.Time `json:"time"`
	StateDir        string    `json:"stateDir"`
	RemitVersion    string    `json:"remitVersion"`
	OpenClawRelease string    `json:"openclawRelease"`
	Engine          string    `json:"engine"` // its address
	EngineAnswered  bool      `json:"engineAnswered"`
	EngineVersion   string    `json:"engineVersion,omitempty"`
	// OtherEngines holds Podman when some agents use it and others Docker.
	OtherEngines []EngineEvidence `json:"otherEngines,omitempty"`
	ConfigDigest string           `json:"configDigest"`
	PolicyDigest string           `json:"policyDigest"`
	// Path is the canonical path to which the review was narrowed, if any.
	Path string `json:"path,omitempty"`
	// Holder is the holder to which it was narrowed, if any, as kind:id.
	Holder string `json:"holder,omitempty"`
	// Proposed is the config file that was reviewed in place of the installation's, if any.
	Proposed string `json:"proposed,omitempty"`
	// Grants is absent when there is no grants file.
	Grants *GrantsUse `json:"grants,omitempty"`
	// Confined lists the agents whose commands and file tools the kernel holds, whether or not the grants are counted.
	Confined []Confined `json:"confined,omitempty"`
	// Home is what ~ stands for.
	Home string `json:"home,omitempty"`
	// Routes is AllRoutes or SomeRoutes. The oldest reports lack it, and have no routes.
	Routes string `json:"routes,omitempty"`
	// Kinds are those that the review looked for.
	Kinds Kinds `json:"kinds,omitzero"`
	// OpenChannels are where strangers' text comes in.
	OpenChannels []config.OpenChannel `json:"openChannels,omitempty"`
	Approvals    []approval.Status    `json:"approvals,omitempty"`
	// Partial is true when something that the review needs, such as the engine, was out of reach.
	Partial bool     `json:"partial"`
	NotSeen []string `json:"notSeen"`
	// SuppressionsFile is empty when none was read.
	SuppressionsFile string           `json:"suppressionsFile,omitempty"`
	Suppressions     []SuppressionUse `json:"suppressions"`
	Baseline         *BaselineUse     `json:"baseline,omitempty"`
}

// The policy's types, which a report holds as they are.
type (
	Finding     = policy.Finding
	Subject     = policy.Subject
	Suppression = policy.Suppression
)

// The entries of the access map.
type (
	Access = graph.Access
	Step   = graph.Step
)

// EngineEvidence says what a container engine answered.
type EngineEvidence struct {
	Backend  string `json:"backend"`
	Address  string `json:"address"`
	Answered bool   `json:"answered"`
	Version  string `json:"version,omitempty"`
}
