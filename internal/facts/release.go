package facts

import (
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

func releaseFacts(inst *openclaw.Installation) policy.Config {
	return policy.Config{
		Release: inst.Release.Version, UnknownRelease: inst.UnknownRelease, OtherReleases: inst.OtherReleases,
		NoWorkspaceAuthority: !inst.Release.WorkspaceAuthority,
	}
}
