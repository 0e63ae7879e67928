package openclaw

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/sessions"
	"github.com/remit/remit/internal/openclaw/shareddb"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/openclaw/versions"
)

// Databases lists the paths, existing or not, of the databases that decide how a worker is confined.
func (in *Installation) Databases() []string {
	paths := []string{in.State.Path(statedir.SharedDB), in.State.Path(statedir.BoardDB)}
	if in.Config == nil {
		return paths
	}
	store := sessions.Store{State: in.State, Release: in.Release, Config: in.Config}
	for _, agent := range in.Config.Roster {
		for _, path := range store.Paths(agent.ID) {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (in *Installation) sessionStore() *sessions.Store {
	if in.sessions == nil {
		in.sessions = &sessions.Store{State: in.State, Release: in.Release, Config: in.Config, Reader: &in.reader}
	}
	return in.sessions
}

// Session is [sessions.Store.Session].
func (in *Installation) Session(ctx context.Context, agentID, sessionKey string) (config.Session, error) {
	return in.sessionStore().Session(ctx, agentID, sessionKey)
}

// Overrides is [sessions.Store.Overrides].
func (in *Installation) Overrides(ctx context.Context, agentID string) (map[string]config.Session, error) {
	return in.sessionStore().Overrides(ctx, agentID)
}

// SkillSelections is [sessions.Store.SkillSelections].
func (in *Installation) SkillSelections(ctx context.Context, agentID, sessionKey string) (string, error) {
	return in.sessionStore().SkillSelections(ctx, agentID, sessionKey)
}

// JobRunsCode is [shareddb.JobRunsCode].
func (in *Installation) JobRunsCode(ctx context.Context, id string) (bool, error) {
	return shareddb.JobRunsCode(ctx, &in.reader, in.State.Path(statedir.SharedDB), id)
}

// Jobs lists the scheduled jobs that are switched on.
func (in *Installation) Jobs(ctx context.Context) ([]shareddb.Job, error) {
	var owner string
	if in.Config != nil {
		owner = in.Config.Owner
	}
	return shareddb.Jobs(ctx, &in.reader, in.State.Path(statedir.SharedDB), owner)
}

// JobAgents is [shareddb.JobAgents]. The config must have loaded.
func (in *Installation) JobAgents(ctx context.Context, id string) ([]string, error) {
	return shareddb.JobAgents(ctx, &in.reader, in.State.Path(statedir.SharedDB), in.Config.Owner, id)
}

// Registry returns the recorded containers by name. It is read once; callers must not change it.
func (in *Installation) Registry(ctx context.Context) (_ map[string]shareddb.RegistryEntry, err error) {
	if in.registry == nil {
		in.registry, err = shareddb.Registry(ctx, &in.reader, in.State.Path(statedir.SharedDB))
	}
	return in.registry, err
}

// Written reads the versions with which the state was written.
func (in *Installation) Written(ctx context.Context) (versions.Written, error) {
	return versions.Read(ctx, &in.reader, in.State, in.Databases())
}
