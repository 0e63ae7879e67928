// Package install puts the gate into the Gateway. It holds the plugin's files, installs and removes them
// with their config entry, and answers the plugin's question about a run.
package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configedit"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/store/pluginreceipt"
	"github.com/remit/remit/internal/store/record"
)

// Plan is what an install or an uninstall would do. Nothing has changed before [Plan.Apply].
type Plan struct {
	Dir      string    `json:"dir"`
	Settings *Settings `json:"settings,omitempty"` // none for an uninstall
	Files    []string  `json:"files"`              // in Dir, to write or to remove
	Changes  []Change  `json:"changes"`
	// ByHand says why remit cannot make the Changes, if it cannot.
	ByHand string `json:"byHand,omitempty"`
	// Confined are the agents that could not run without the plugin. While there are any, it is not removed.
	Confined []string `json:"confined,omitempty"`
	// Obstacles keep the installed plugin from loading.
	Obstacles []string `json:"obstacles"`
	Notes     []string `json:"notes"`
	// Restart is true when a running Gateway will not take the change up by itself.
	Restart bool     `json:"restart"`
	Applied bool     `json:"applied"`
	Copies  []string `json:"copies"` // of the config files as they were

	in      *openclaw.Installation
	block   pluginsBlock
	draft   *configedit.Draft
	receipt pluginreceipt.Receipt
}

// Empty reports whether all is already as it should be.
func (p *Plan) Empty() bool { return len(p.Files)+len(p.Changes) == 0 }

func newPlan(in *openclaw.Installation) (p *Plan, err error) {
	if err := in.State.CheckOwn(); err != nil {
		return nil, err
	}
	if in.ConfigErr != nil {
		return nil, fmt.Errorf("mend the config first: %w", in.ConfigErr)
	}
	p = &Plan{
		Dir: in.State.GateFolder(), in: in, draft: configedit.New(in.State),
		Restart: !in.Config.Plugins.ReloadsPlugins(), Files: []string{}, Changes: []Change{}, Obstacles: []string{},
		Notes: []string{}, Copies: []string{},
	}
	p.block, err = readPlugins(in.Config)
	if err != nil {
		return nil, err
	}
	p.receipt, err = pluginreceipt.Read(in.State)
	return p, err
}

// PlanInstall plans an install. A setting that is not given keeps its stored value;
// a PathMap that is empty but not nil clears the stored one. StateDir is the installation's.
func PlanInstall(ctx context.Context, in *openclaw.Installation, given Settings) (*Plan, error) {
	p, err := newPlan(in)
	if err != nil {
		return nil, err
	}
	if err := p.settle(ctx, given); err != nil {
		return nil, err
	}
	p.Files, err = outdatedFiles(p.Dir)
	if err != nil {
		return nil, err
	}
	p.edit(p.additions, nil)
	if p.block.entry == nil {
		p.Restart = p.Restart || !in.Release.LoadsPluginsLive
		p.receipt = pluginreceipt.Receipt{
			WasAllowed: slices.ContainsFunc(p.block.Allow, isRemit), NewConfig: !in.Config.Found,
		}
	}
	p.Obstacles = p.block.obstacles(in.State.Shell())
	p.Restart = p.Restart || p.block.entry != nil && len(p.Files) > 0 // it has loaded the old files
	if len(in.Config.Plugins.WorkboardObstacles()) > 0 && !grants.Read(in.State, nil).Found {
		sh := in.State.Shell()
		p.Notes = append(p.Notes, "The plugin has nothing to judge until you bind an agent with "+sh.Remit("grant")+
			". For cards, Workboard is not enabled: "+sh.OpenClaw("plugins enable workboard"))
	}
	return p, nil
}

// settle chooses and checks the plugin's settings.
func (p *Plan) settle(ctx context.Context, given Settings) error {
	stored := p.block.stored
	s := &Settings{Mode: cmp.Or(given.Mode, stored.Mode, record.ModeEnforce), StateDir: p.in.State.Dir}
	if s.Mode != record.ModeEnforce && s.Mode != record.ModeObserve {
		return fmt.Errorf("mode %q is unknown; give --mode enforce or --mode observe", s.Mode)
	}
	if given.PathMap == nil {
		given.PathMap = stored.PathMap
	}
	s.PathMap = append([]string{}, given.PathMap...)
	paths, err := hostpath.ParseMap(s.PathMap)
	if err != nil {
		return err
	}
	if err := p.checkSameView(paths); err != nil {
		return err
	}
	// The stored spelling is the Gateway's, or at least one that has worked.
	s.StateDir = cmp.Or(stored.StateDir, s.StateDir)
	p.Settings = s
	s.Binary, err = p.chooseBinary(ctx, given.Binary, stored.Binary)
	return err
}

// PlanUninstall plans the removal of the plugin. The decision record stays.
func PlanUninstall(in *openclaw.Installation) (*Plan, error) {
	p, err := newPlan(in)
	if err != nil {
		return nil, err
	}
	p.Confined = in.Config.Confined()
	if len(p.Confined) > 0 {
		return p, nil
	}
	p.Restart = p.Restart || p.block.entry != nil && !in.Release.LoadsPluginsLive
	p.draft.RemoveIfEmpty = p.receipt.NewConfig
	p.edit(p.removals, p.receipt.Created)
	if p.block.allowsOnlyRemit() && slices.ContainsFunc(p.block.Allow, isRemit) {
		p.Notes = append(
			p.Notes, "remit stays in plugins.allow: it is the only id there, and an empty list would allow every plugin",
		)
	}
	// OpenClaw reports a fault in a config that names a plugin folder which is gone.
	if p.ByHand == "" {
		entries, _ := os.ReadDir(p.Dir) // a folder that cannot be read cannot be removed either
		for _, entry := range entries {
			p.Files = append(p.Files, entry.Name())
		}
	}
	return p, nil
}

// edit drafts the changes, or else says why they have to be made by hand.
func (p *Plan) edit(needed func(pluginsBlock) []Change, prune []string) {
	p.Changes = append(p.Changes, needed(p.block)...)
	if len(p.Changes) == 0 {
		return
	}
	added := slices.DeleteFunc(slices.Clone(holders), func(key configdoc.Key) bool {
		return !slices.Contains(prune, key.String())
	})
	drafted, err := p.draft.Apply(p.Changes, added...)
	if err == nil {
		err = p.verify(needed)
	}
	if err != nil {
		p.ByHand, p.draft = err.Error(), configedit.New(p.in.State)
		return
	}
	p.Changes = drafted
}
