package facts

import (
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

func releaseFacts(inst *openclaw.Installation) input.Config {
	return input.Config{
		Release: inst.Release.Version, UnknownRelease: inst.UnknownRelease, OtherReleases: inst.OtherReleases,
		NoWorkspaceAuthority: !inst.Release.WorkspaceAuthority,
	}
}
