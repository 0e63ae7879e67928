package gatekeeper

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/shell"
)

// Each type here is what one part of the gate is given: some of the keys of [input.Gate], and what is derived.

type callerFacts struct {
	Caller input.Caller `json:"caller"`
}

type cardFacts struct {
	Shell  shell.Shell  `json:"shell"`
	Config input.Config `json:"config"`
	Card   input.Card   `json:"card"`
	Agent  agentName    `json:"agent"`
}

func cardFactsOf(in *input.Gate) cardFacts {
	return cardFacts{in.Shell, in.Config, in.Card, nameOf(in.Agent)}
}

type standingFacts struct {
	Shell  shell.Shell  `json:"shell"`
	Caller input.Caller `json:"caller"`
	Config struct {
		Problem string `json:"problem"`
	} `json:"config"`
	Card struct {
		Problem   string                `json:"problem"`
		Authority input.StoredAuthority `json:"authority"`
		Workspace struct {
			Kind string `json:"kind"`
		} `json:"workspace"`
	} `json:"card"`
}

func standingFactsOf(in *input.Gate, known *index) standingFacts {
	facts := standingFacts{Shell: in.Shell, Caller: in.Caller}
	facts.Caller.Workspaces = known.workspacesFor(in.Card.Authority)
	facts.Config.Problem = in.Config.Problem
	facts.Card.Problem, facts.Card.Authority = in.Card.Problem, in.Card.Authority
	facts.Card.Workspace.Kind = in.Card.Workspace.Kind
	return facts
}

// sessionOverrides is a session without its key, which differs for each card.
type sessionOverrides struct {
	Problem     string `json:"problem"`
	ExecHost    string `json:"execHost"`
	ExecNode    string `json:"execNode"`
	SandboxMode string `json:"sandboxMode"`
	Sandbox     string `json:"sandbox"`
}

func overridesOf(s input.Session) sessionOverrides {
	return sessionOverrides{s.Problem, s.ExecHost, s.ExecNode, s.SandboxMode, s.Sandbox}
}

type dispatchFacts struct {
	Shell    shell.Shell    `json:"shell"`
	Dispatch input.Dispatch `json:"dispatch"`
	Caller   struct {
		Kind string `json:"kind"`
	} `json:"caller"`
}

func dispatchFactsOf(in *input.Gate) dispatchFacts {
	facts := dispatchFacts{Shell: in.Shell, Dispatch: in.Dispatch}
	facts.Caller.Kind = in.Caller.Kind
	return facts
}

type workerFacts struct {
	Shell    shell.Shell      `json:"shell"`
	Derived  needs            `json:"derived"`
	Starting bool             `json:"starting"`
	Config   input.Config     `json:"config"`
	Agent    input.Agent      `json:"agent"`
	Session  sessionOverrides `json:"session"`
	Sandbox  input.Sandbox    `json:"sandbox"`
	Tools    input.Tools      `json:"tools"`
	Runtimes []input.Runtime  `json:"runtimes"`
	CodeMode input.CodeMode   `json:"codeMode"`
	Engine   struct {
		NoPodman bool `json:"noPodman"`
	} `json:"engine"`
}

func workerFactsOf(in *input.Gate, card needs) workerFacts {
	facts := workerFacts{
		Shell: in.Shell, Derived: card, Starting: in.Starting, Config: in.Config, Agent: in.Agent,
		Session: overridesOf(in.Session), Sandbox: in.Sandbox, Tools: in.Tools, Runtimes: in.Runtimes, CodeMode: in.CodeMode,
	}
	facts.Engine.NoPodman = in.Engine.NoPodman
	return facts
}

type folderFacts struct {
	Shell    shell.Shell    `json:"shell"`
	Derived  derived        `json:"derived"`
	Agent    agentName      `json:"agent"`
	Git      input.Git      `json:"git"`
	Exposure input.Exposure `json:"exposure"`
	Host     input.Host     `json:"host"`
	Card     struct {
		Workspace input.Workspace `json:"workspace"`
	} `json:"card"`
	Sandbox struct {
		Binds     []input.Bind    `json:"binds"`
		BindLists []input.Written `json:"bindLists"`
	} `json:"sandbox"`
}

func folderFactsOf(in *input.Gate, card derived, known *index) folderFacts {
	facts := folderFacts{Shell: in.Shell, Derived: card, Agent: nameOf(in.Agent), Git: in.Git, Exposure: in.Exposure}
	facts.Card.Workspace = in.Card.Workspace
	facts.Sandbox.Binds, facts.Sandbox.BindLists = in.Sandbox.Binds, in.Sandbox.BindLists
	switch {
	case in.Exposure.Selected:
		facts.Host = input.Host{Blocked: in.Host.Blocked, Except: known.exceptionsTo(in.Exposure.Protected)}
	case card.Confined:
		facts.Host = in.Host
	}
	return facts
}

type onlyAuthority struct {
	Authority struct {
		Unrestricted bool `json:"unrestricted"`
		Writable     bool `json:"writable"`
	} `json:"authority"`
}

func authorityOf(card derived) (facts onlyAuthority) {
	facts.Authority.Unrestricted, facts.Authority.Writable = card.Authority.Unrestricted, card.Authority.Writable
	return facts
}

type grantsFacts struct {
	Shell   shell.Shell   `json:"shell"`
	Derived onlyAuthority `json:"derived"`
	Grants  struct {
		Kernel     bool               `json:"kernel"`
		Agent      input.GrantedAgent `json:"agent"`
		Shared     input.SharedGrants `json:"shared"`
		Folder     string             `json:"folder"`
		FolderWord string             `json:"folderWord"`
	} `json:"grants"`
}

func grantsFactsOf(in *input.Gate, card derived) grantsFacts {
	facts := grantsFacts{Shell: in.Shell, Derived: authorityOf(card)}
	to, from := &facts.Grants, in.Grants
	to.Agent, to.Shared, to.Folder, to.FolderWord = from.Agent, from.Shared, from.Folder, from.FolderWord
	to.Kernel = from.Kernel
	return facts
}

type approvalFacts struct {
	Shell   shell.Shell   `json:"shell"`
	Derived onlyAuthority `json:"derived"`
	Card    struct {
		Approval input.Approval `json:"approval"`
	} `json:"card"`
	Grants struct {
		CardWord string `json:"cardWord"`
	} `json:"grants"`
}

func approvalFactsOf(in *input.Gate, card derived) approvalFacts {
	facts := approvalFacts{Shell: in.Shell, Derived: authorityOf(card)}
	facts.Card.Approval, facts.Grants.CardWord = in.Card.Approval, in.Grants.CardWord
	return facts
}

type kernelFacts struct {
	Shell   shell.Shell   `json:"shell"`
	Derived onlyAuthority `json:"derived"`
	Agent   agentName     `json:"agent"`
	Card    struct {
		ID        string `json:"id"`
		Authority struct {
			Kind string `json:"kind"`
		} `json:"authority"`
	} `json:"card"`
}

// kernelFactsOf names only a card that its fix would name, so that the others share an answer.
func kernelFactsOf(in *input.Gate, card derived) kernelFacts {
	facts := kernelFacts{Shell: in.Shell, Derived: authorityOf(card), Agent: nameOf(in.Agent)}
	facts.Card.Authority.Kind = in.Card.Authority.Kind
	if !card.Authority.Unrestricted {
		facts.Card.ID = in.Card.ID
	}
	return facts
}

type sandboxImage struct {
	Backend string `json:"backend"`
	Image   string `json:"image"`
}

// engineFacts names the container only to tell it from its neighbors, so that cards with none share an answer.
type engineFacts struct {
	Shell     shell.Shell  `json:"shell"`
	Starting  bool         `json:"starting"`
	Agent     agentName    `json:"agent"`
	Sandbox   sandboxImage `json:"sandbox"`
	Engine    input.Engine `json:"engine"`
	Container struct {
		Name       string           `json:"name"`
		State      string           `json:"state"`
		Registered bool             `json:"registered"`
		User       string           `json:"user"`
		Targets    []string         `json:"targets"`
		Neighbors  []input.Neighbor `json:"neighbors"`
	} `json:"container"`
}

func engineFactsOf(in *input.Gate) engineFacts {
	facts := engineFacts{
		Shell: in.Shell, Starting: in.Starting, Agent: nameOf(in.Agent), Sandbox: imageOf(in.Sandbox), Engine: in.Engine,
	}
	to, from := &facts.Container, in.Container
	to.State, to.Registered, to.User = from.State, from.Registered, from.User
	to.Targets, to.Neighbors = from.Targets, from.Neighbors
	if len(from.Neighbors) > 0 {
		to.Name = from.Name
	}
	return facts
}

type containerFacts struct {
	Shell     shell.Shell     `json:"shell"`
	Starting  bool            `json:"starting"`
	Sandbox   sandboxImage    `json:"sandbox"`
	Container input.Container `json:"container"`
}

func containerFactsOf(in *input.Gate) containerFacts {
	return containerFacts{in.Shell, in.Starting, imageOf(in.Sandbox), in.Container}
}

func imageOf(sandbox input.Sandbox) sandboxImage { return sandboxImage{sandbox.Backend, sandbox.Image} }
