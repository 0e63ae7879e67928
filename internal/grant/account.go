package grant

import (
	"runtime"
	"slices"
	"time"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/shell"
)

// Account is a [Report] in words. The command line and the page only lay it out.
type Account struct {
	// NoFile is a sentence, where there is no grants file.
	NoFile string         `json:"noFile,omitempty"`
	Agents []AgentAccount `json:"agents"`
	// Unenforced has sentences on why the plugin does not hold the bound agents, and what follows.
	Unenforced []string `json:"unenforced,omitempty"`
}

// AgentAccount is what one agent has, and what holds it.
type AgentAccount struct {
	ID string `json:"id"`
	// Standing, Holder and Proviso read as one phrase: "bound, held by" "the kernel" "(as configured)".
	Standing string `json:"standing"`
	Holder   string `json:"holder"`
	Proviso  string `json:"proviso,omitempty"`
	Held     bool   `json:"held"`
	Bound    bool   `json:"bound"`
	// Doubt stands in for the holdings while the file has a mistake.
	Doubt    string    `json:"doubt,omitempty"`
	Holdings []Holding `json:"holdings,omitempty"`
	// Cure is for an agent that nothing holds.
	Cure shell.Step `json:"cure,omitzero"`
}

// Holding is one thing that an agent has. It has either a path or a text.
type Holding struct {
	Label string `json:"label"`
	Path  string `json:"path,omitempty"`
	Text  string `json:"text,omitempty"`
	// Except has the paths inside it that the operator has named, and Protected those that remit hides.
	Except    []string  `json:"except,omitempty"`
	Protected []string  `json:"protected,omitempty"`
	Until     time.Time `json:"until,omitzero"`
	// How says what gives the path, or why its grant has no effect.
	How      string `json:"how,omitempty"`
	NoEffect bool   `json:"noEffect,omitzero"`
}

var (
	holders   = map[string]string{Kernel: "the kernel", Container: "a container", Plugin: "the plugin", Nothing: "nothing"}
	keptOutBy = map[string]string{
		BySandbox:       "no effect in its sandbox, which does not mount it so",
		ByWorkspaceOnly: "no effect: tools.fs.workspaceOnly keeps it out",
		ByTools:         "no effect: it has no tool for that",
	}
)

// Account words the report.
func (r Report) Account(sh shell.Shell) Account {
	account := Account{Agents: []AgentAccount{}}
	if !r.Found {
		account.NoFile = "There is no " + r.File + ", so no agent is bound."
	}
	for _, agent := range r.Agents {
		account.Agents = append(account.Agents, r.accountOf(sh, agent))
	}
	if r.Binds() && !r.Enforcement.Enforced {
		account.Unenforced = []string{r.Enforcement.Doubt(), r.Enforcement.Fix}
		if slices.ContainsFunc(r.Agents, func(agent Agent) bool { return agent.HeldBy == Kernel }) {
			account.Unenforced = append(account.Unenforced,
				"The kernel still holds the commands and file tools of its agents, but none of their other tools.")
		}
	}
	return account
}

func (r Report) accountOf(sh shell.Shell, agent Agent) AgentAccount {
	account := AgentAccount{
		ID: agent.ID, Standing: "bound, held by", Holder: holders[agent.HeldBy],
		Held: agent.HeldBy != Nothing, Bound: agent.Bound,
	}
	if !agent.Bound {
		account.Standing = "not " + account.Standing
	}
	if agent.HeldBy == Kernel || agent.HeldBy == Container {
		account.Proviso = "(as configured)"
		if agent.Bound && r.Enforcement.Enforced {
			account.Proviso += " and the plugin"
		}
	}
	if agent.InDoubt {
		account.Doubt = "A mistake in the file leaves its grants in doubt."
		return account
	}
	account.Holdings = r.holdingsOf(agent)
	if !account.Held {
		account.Cure = cureFor(sh, agent)
	}
	return account
}

func cureFor(sh shell.Shell, agent Agent) shell.Step {
	const onlyWithThePlugin = "It is held once the plugin is in force. To see what is missing:"
	switch {
	case agent.Bound && (agent.confined || runtime.GOOS != "linux"):
		return shell.Step{Text: onlyWithThePlugin, Command: sh.Remit("plugin status")}
	case runtime.GOOS == "linux":
		return shell.Step{Text: "To have the kernel hold it:", Command: sh.Remit("confine", agent.ID)}
	case agent.Host:
		return shell.Step{Text: "To bind it:", Command: sh.Remit("grant", agent.ID, "--host", "--remove")}
	}
	return shell.Step{Text: "To bind it:", Command: sh.Remit("grant", agent.ID)}
}

func (r Report) holdingsOf(agent Agent) (holdings []Holding) {
	add := func(label, text string, until time.Time) {
		holdings = append(holdings, Holding{Label: label, Text: text, Until: until})
	}
	if agent.Host {
		add("host", "all that OpenClaw gives it", agent.HostUntil)
	}
	for _, path := range agent.Paths {
		// The many places on PATH, most of them empty, come and go with the grant around them.
		if path.Kind != input.MountProgram {
			holdings = append(holdings, r.holdingOf(path))
		}
	}
	for _, other := range agent.MayAsk {
		add("may ask", other.Value, other.Until)
	}
	if agent.Network {
		add("network", "for its commands", agent.NetworkUntil)
	} else if agent.HeldBy == Kernel {
		add("network", "none for its commands", time.Time{})
	}
	if agent.RequireApproval {
		add("approval", "required for its unrestricted cards", time.Time{})
	}
	return holdings
}

func (r Report) holdingOf(path Path) Holding {
	holding := Holding{Label: "read", Path: path.Path, Until: path.Until, How: path.Via}
	holding.Except, holding.Protected = r.Protected.Split(path.Except)
	if path.Writable {
		holding.Label = "write"
	}
	if path.KeptOutBy != "" {
		holding.How, holding.NoEffect = keptOutBy[path.KeptOutBy], true
	}
	return holding
}
