// Package openclaw opens the parts of an installation together: its state directory, the release that wrote it, its
// config and what its databases record. Each part is a package below this one. Start with [Open].
package openclaw

import (
	"context"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/configschema"
	"github.com/remit/remit/internal/openclaw/hostfiles"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/sessions"
	"github.com/remit/remit/internal/openclaw/shareddb"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/openclaw/versions"
)

// Installation is a state directory, opened for reading. It is not for concurrent use.
type Installation struct {
	State          statedir.State
	Release        release.Release
	UnknownRelease string           // the version or schema found, if Release is only the nearest to it
	OtherReleases  []string         // those with other rules that the state fits as well as Release
	ReleaseAssumed bool             // nothing in the state names its release
	Config         *config.Config   // nil if ConfigErr is set
	ConfigErr      *configdoc.Error // why OpenClaw would refuse the config
	Notes          []string         // worth telling the user, but no faults

	reader   statedir.Reader
	sessions *sessions.Store
	registry map[string]shareddb.RegistryEntry
}

// Open finds an installation and reads its config. A version overrides the one that the state names.
// An invalid config is not an error: see [Installation.ConfigErr].
func Open(ctx context.Context, loc statedir.Location, version string) (*Installation, error) {
	state, err := statedir.Locate(loc)
	if err != nil {
		return nil, err
	}
	in := &Installation{State: state}
	found, err := versions.Detect(ctx, &in.reader, state, version)
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	in.Release, in.ReleaseAssumed = found.Release, found.Assumed
	in.UnknownRelease, in.OtherReleases = found.Unknown, found.Others
	in.Config, err = config.Load(state, in.Release)
	if errors.As(err, &in.ConfigErr) {
		return in, nil
	}
	if !in.Config.Found {
		in.Notes = append(in.Notes, fmt.Sprintf("no config at %s; using OpenClaw's defaults", state.ConfigPath))
	}
	if version == "" && !in.Release.RosterOwnership && len(in.Config.Roster) > 1 {
		in.Notes = append(in.Notes,
			fmt.Sprintf("in this release, a card that names no agent goes to %s; after an upgrade to %s it goes to none. "+
				"%s shows what else changes", in.Config.UnassignedAgent, release.NewestVersion(),
				state.Shell().Remit("doctor --target", release.NewestVersion())))
	}
	return in, nil
}

// ReadConfig reads the config of a state directory as its own release does.
func ReadConfig(ctx context.Context, state statedir.State) (*config.Config, error) {
	var reader statedir.Reader
	found, err := versions.Detect(ctx, &reader, state, "")
	if err := errors.Join(err, reader.Close()); err != nil {
		return nil, err
	}
	return config.Load(state, found.Release)
}

// Reopen gives the same release and config with database connections of their own, for another goroutine.
func (in *Installation) Reopen() *Installation {
	other := *in
	other.reader, other.sessions, other.registry = statedir.Reader{}, nil, nil
	return &other
}

// Close closes the databases that were opened.
func (in *Installation) Close() error {
	in.sessions = nil
	return in.reader.Close()
}

// ReleaseInDoubt reports whether another release than Release may be running.
func (in *Installation) ReleaseInDoubt() bool {
	return in.UnknownRelease != "" || len(in.OtherReleases) > 0
}

// Env is the environment that the Gateway would have, as far as the config can be read.
func (in *Installation) Env() map[string]string {
	if in.Config == nil {
		return in.State.Env
	}
	return in.Config.Env()
}

// AgentIDs lists the roster. It is nil if the config does not load.
func (in *Installation) AgentIDs() (ids []string) {
	if in.Config == nil {
		return nil
	}
	for _, agent := range in.Config.Roster {
		ids = append(ids, agent.ID)
	}
	return ids
}

// HostFiles lists what no worker may write.
func (in *Installation) HostFiles() []hostfiles.HostFile {
	return hostfiles.List(in.State, in.Config, in.Env(), in.Databases())
}

// ReviewKeys holds the config, taken to come from another known release, to this release's schemas.
func (in *Installation) ReviewKeys(from string) configschema.KeyReview {
	return configschema.ReviewKeys(in.document(), in.Release, from, in.State.Shell())
}

// document gives the config as it is written, whatever its faults.
func (in *Installation) document() *configdoc.Document {
	if in.Config != nil {
		return in.Config.Document
	}
	doc, _ := configdoc.Read(in.State)
	return doc
}
