package enforce

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/input"
)

const configDidNotLoad = "OpenClaw's config did not load, so remit could not be sure where it could write"

// followBlindly is for a turn's call that goes ahead, as in observe mode, while the config does not load. It goes by
// the last config that did, as the Gateway does. With none, the agent may be bound, and may write anywhere.
func (r *run) followBlindly(ctx context.Context, call Call) *writingCall {
	tool := r.toolNamed(call.Tool)
	if !slices.Contains([]string{"write", "shell", "host", ""}, tool.Class) {
		return nil
	}
	judged := judgement{}
	judged.decision.Writes = writesAnywhere
	if last := r.lastSoundSurroundings(ctx); last != nil {
		if !last.access.Bound && !r.Followed {
			return nil
		}
		defer func(present *surroundings) { r.around = present }(r.around)
		r.around, r.folder = last, last.files.Folder
		in := input.Call{Call: input.ToolCall{Entry: tool}}
		if tool.Class == "write" && r.addFiles(ctx, &in, call) == nil {
			judged.call, judged.decision.Writes = in.Call, writesFiles
		}
	}
	writes := r.followWrites(ctx, call, judged)
	r.saveDoubt(configDidNotLoad)
	return writes
}

func (r *run) lastSoundSurroundings(ctx context.Context) *surroundings {
	v := r.soundView.Load()
	if v == nil {
		return nil
	}
	last, err := v.surroundingsOf(ctx, r.standing())
	if err != nil {
		return nil
	}
	return last
}
