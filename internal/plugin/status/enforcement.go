// Package status says whether a Gateway asks remit about cards and tool calls. [Configured] reads the config
// alone, [Verify] also asks the running Gateway for proof, and [Review] adds whether the grants hold.
package status

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/shell"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/policy"
)

// Values of [Status.State].
const (
	InForce      = "in force"
	Unverified   = "configured, unverified"
	NotInstalled = "not installed"
	Refusing     = "refusing every card"
	NoSandbox    = "running, but confined agents get no sandbox"
	GrantsUnheld = "running, but the grants do not hold"
)

// Outdated is the code of the warning about a plugin that an older remit wrote, and that judges less.
const Outdated = "plugin.outdated"

func reinstall(sh shell.Shell) string { return "run " + sh.Remit("plugin install") }

// Status is what is known of the plugin. Mode, PolicyDigest and Binary are the Gateway's own when
// it is in force; otherwise they are as configured, and there is no digest.
type Status struct {
	State   string `json:"status"`
	InForce bool   `json:"inForce"`
	// Enforcing is true when the Gateway has shown that it obeys remit's refusals, whatever else is amiss.
	Enforcing bool `json:"enforcing"`
	// HoldsGrants is true when it enforces, with a plugin that judges every session of a bound agent.
	HoldsGrants bool `json:"holdsGrants"`
	// EarlyRefusal is true when the Gateway has shown that a refused card gets no container.
	EarlyRefusal bool             `json:"earlyRefusal"`
	Mode         string           `json:"mode,omitempty"`
	PolicyDigest string           `json:"policyDigest,omitempty"`
	Binary       string           `json:"binary,omitempty"`
	Causes       []policy.Finding `json:"causes"` // why it is not in force
	Warnings     []policy.Finding `json:"warnings"`
	Ungated      []Runner         `json:"ungatedAgents"`
	// Backend is there when the Gateway has answered.
	Backend *Backend `json:"backend,omitempty"`
	// Grants is there in a [Review] of an installation that has a grants file.
	Grants *Grants `json:"grants,omitempty"`

	oldForGrants bool // the Gateway has proved a plugin that judges only the sessions of cards
}

// fault is a reason for which the plugin is not in force.
func fault(code, message, fix string) policy.Finding {
	return policy.Finding{Code: code, Severity: policy.Error, Message: message, Fix: fix}
}

func warning(code, message, fix string) policy.Finding {
	return policy.Finding{Code: code, Severity: policy.Warning, Message: message, Fix: fix}
}

// Configured reads the config and dials nothing, so it never says that the plugin is in force.
// Its causes are the settings that keep the hook from being registered.
func Configured(inst *openclaw.Installation) Status {
	sh := inst.State.Shell()
	status := Status{State: Unverified, Causes: []policy.Finding{}, Warnings: []policy.Finding{}, Ungated: []Runner{}}
	cause := func(code, message, fix string) { status.Causes = append(status.Causes, fault(code, message, fix)) }
	if inst.ConfigErr != nil {
		for _, fault := range inst.ConfigErr.Lines() {
			cause("config.invalid", fault, "mend the config")
		}
		return status
	}
	if ungated, err := ungatedAgents(inst.Config); err != nil {
		status.Warnings = append(status.Warnings, warning(
			"plugin.runners_unknown", "the agents' runners are not known: "+err.Error(), "mend the config",
		))
	} else {
		status.Ungated = ungated
	}
	entry, keys := inst.Config.Plugins.GatePlugin(), inst.Config.Plugins.GateKeys()
	if !entry.Present {
		status.State = NotInstalled
		cause("plugin.absent", "the config has no plugins.entries.remit", reinstall(sh))
		return status
	}
	status.Mode, status.Binary = record.ModeEnforce, entry.Binary
	if entry.Mode == record.ModeObserve {
		status.Mode = entry.Mode
	}

	var plugins struct {
		Enabled     *bool
		Allow, Deny []string
	}
	if err := inst.Config.Decode(&plugins, "plugins"); err != nil {
		cause("config.invalid", err.Error(), "mend the config")
		return status
	}
	isOurs := func(id string) bool { return strings.EqualFold(strings.TrimSpace(id), ident.PluginID) }
	if plugins.Enabled != nil && !*plugins.Enabled {
		cause("plugin.disabled", "plugins.enabled is false", sh.OpenClaw("config set plugins.enabled true"))
	}
	if !entry.Enabled {
		cause("plugin.disabled", entryKey(keys.Enabled)+".enabled is not true", reinstall(sh))
	}
	if slices.ContainsFunc(plugins.Deny, isOurs) {
		cause("plugin.disabled", "plugins.deny names remit", "take it out of that list")
	}
	if len(plugins.Allow) > 0 && !slices.ContainsFunc(plugins.Allow, isOurs) {
		cause("plugin.disabled", "plugins.allow does not name remit", reinstall(sh))
	}
	if fault := loadFault(inst.Config); fault != "" {
		cause("plugin.disabled", fault, reinstall(sh))
	}
	if status.Mode == record.ModeObserve && keys.Config != ident.PluginID && len(keys.All) > 1 {
		cause("plugin.disabled", entryKey(keys.Config)+" is a second entry for remit, and sets mode observe",
			reinstall(sh))
	}
	if !entry.ConversationAccess {
		cause("plugin.no_access",
			entryKey(keys.Hooks)+".hooks.allowConversationAccess is not true, so OpenClaw drops the hook", reinstall(sh))
	}
	return status
}

// loadedFile is one without which OpenClaw registers no hook, with a text that every release of it holds.
type loadedFile struct{ name, mark string }

var ownImport = regexp.MustCompile(`(?m)^import .* from "\./(.+)";`)

// loadedFiles follows the imports of the installed index.js, since another release may have others.
func loadedFiles(folder string) []loadedFile {
	files := []loadedFile{{"index.js", "before_agent_run"}, {"openclaw.plugin.json", `"` + ident.PluginID + `"`}}
	for i := 0; i < len(files); i++ {
		text, _ := lenient.ReadText(filepath.Join(folder, files[i].name), maxPluginFileBytes) // its fault is told first
		for _, match := range ownImport.FindAllStringSubmatch(text, -1) {
			if !slices.ContainsFunc(files, func(file loadedFile) bool { return file.name == match[1] }) {
				files = append(files, loadedFile{match[1], "export "})
			}
		}
	}
	return files
}

const maxPluginFileBytes = 1 << 20

// loadFault says why OpenClaw would not find the plugin's code, or is empty.
func loadFault(cfg *config.Config) string {
	folders := cfg.Plugins.GateFolders()
	if len(folders) == 0 {
		return "plugins.load.paths does not name the plugin's folder"
	}
	for _, file := range loadedFiles(folders[0]) {
		path := filepath.Join(folders[0], file.name)
		switch text, err := lenient.ReadText(path, maxPluginFileBytes); {
		case errors.Is(err, fs.ErrPermission): // the Gateway's user may read it
		case errors.Is(err, fs.ErrNotExist):
			return "the plugin's file " + path + " is missing"
		case err != nil || !strings.Contains(text, file.mark):
			return "the plugin's file " + path + " is damaged"
		}
	}
	return ""
}

func entryKey(key string) string { return configdoc.Key{"plugins", "entries", key}.String() }
