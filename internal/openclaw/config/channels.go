package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// OpenChannel is a chat channel on which anyone can write to an agent.
type OpenChannel struct {
	Name    string `json:"name"`
	Setting string `json:"setting"` // the dotted key that opens it
	Agent   string `json:"agent"`
}

// OpenChannels has an entry for each agent to which the bindings may send such a channel's messages.
func (c *Config) OpenChannels() (open []OpenChannel) {
	channels := c.Root.Get("channels")
	for _, name := range channels.Keys() {
		channel := channels.Get(name)
		if name == "defaults" || !channel.Get("enabled").BoolOr(true) {
			continue
		}
		accounts := channel.Get("accounts").Keys()
		// A credential at the top is an account too.
		if len(accounts) == 0 ||
			slices.ContainsFunc(channel.Keys(), func(key string) bool { return strings.Contains(ident.Fold(key), "token") }) {
			accounts = append(accounts, "default")
		}
		for _, id := range accounts {
			for _, setting := range openings(channel.Get("accounts", id), channel, channels.Get("defaults")) {
				for _, agent := range c.boundAgents(name, id) {
					if entry := (OpenChannel{name, setting.Key().String(), agent}); !slices.Contains(open, entry) {
						open = append(open, entry)
					}
				}
			}
		}
	}
	return open
}

// openings finds the settings that let any sender in: to direct messages, to every group, or to one.
func openings(account, channel, defaults *configdoc.Node) (settings []*configdoc.Node) {
	if !account.Get("enabled").BoolOr(true) {
		return nil
	}
	admit := func(policy, senders *configdoc.Node) {
		if policy.Text() == "open" {
			settings = append(settings, policy)
		} else if policy.Text() != "disabled" && slices.Contains(senders.Texts(), "*") {
			settings = append(settings, senders)
		}
	}
	inherited := func(key ...string) *configdoc.Node { return cmp.Or(account.Get(key...), channel.Get(key...)) }
	ownPolicy := cmp.Or(account.Get("dmPolicy"), account.Get("dm", "policy"))
	dmPolicy := cmp.Or(ownPolicy, channel.Get("dmPolicy"), channel.Get("dm", "policy"))
	admit(dmPolicy, cmp.Or(inherited("allowFrom"), inherited("dm", "allowFrom")))
	groupPolicy := cmp.Or(inherited("groupPolicy"), defaults.Get("groupPolicy"))
	admit(groupPolicy, inherited("groupAllowFrom"))
	var visit func(groups *configdoc.Node)
	visit = func(groups *configdoc.Node) {
		for _, id := range groups.Keys() {
			if group := groups.Get(id); group.Get("enabled").BoolOr(true) {
				admit(cmp.Or(group.Get("groupPolicy"), groupPolicy), group.Get("allowFrom"))
				visit(group.Get("topics"))
			}
		}
	}
	visit(inherited("groups"))
	return settings
}

// boundAgents ends with the agent that gets whatever no narrower binding takes.
func (c *Config) boundAgents(channel, account string) (agents []string) {
	var ofAccount, ofChannel string
	for _, binding := range c.Root.Get("bindings").Items() {
		match, agent := binding.Get("match"), ident.NormalizeAgentID(binding.Get("agentId").Text())
		bound := cmp.Or(ident.Fold(match.Get("accountId").Text()), "default")
		switch {
		case ident.Fold(match.Get("channel").Text()) != ident.Fold(channel), bound != "*" && bound != ident.Fold(account):
		case slices.ContainsFunc(match.Keys(), func(key string) bool { return key != "channel" && key != "accountId" }):
			agents = append(agents, agent)
		case bound == "*":
			ofChannel = cmp.Or(ofChannel, agent)
		default:
			ofAccount = cmp.Or(ofAccount, agent)
		}
	}
	if rest := cmp.Or(ofAccount, ofChannel, c.Owner); rest != "" {
		agents = append(agents, rest)
	}
	return agents
}
