package enforce

import (
	"slices"
	"testing"

	"github.com/remit/remit/internal/store/record"
)

func TestAnObservedTurnIsRecordedByTheLastConfigThatLoaded(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.mode = record.ModeObserve
	p.other("agent:a:earlier", "earlier").want("", opening("read", "notes"))
	p.write(p.state.ConfigPath, "{")
	if p.call(opening("read", "notes")).Followed || p.other("agent:b:main", "free").call(command).Followed {
		t.Error("a read, or an agent that is not bound, is followed")
	}
	p.writesByTool(p.folder("written"), "")
	p.during(command, func() { p.write(p.folder("made"), "") })
	p.wantChanged("made added command[]", "written added tool[]")
	if all := p.listed(); len(all) != 1 || !slices.Contains(all[p.session.RunID].Uncertain, configDidNotLoad) {
		t.Errorf("the record has %+v", all)
	}
}

func TestAnObservedTurnThatNoConfigExplainsCouldHaveWrittenAnywhere(t *testing.T) {
	p := newChat(t, ownFolderOnly)
	p.mode = record.ModeObserve
	p.write(p.state.ConfigPath, "{")
	p.writesByTool(p.folder("written"), "")
	run := p.listed()[p.session.RunID]
	if !slices.Contains(run.Bounds.Write, "/") || !slices.Contains(run.Uncertain, configDidNotLoad) {
		t.Errorf("the record has %+v", run)
	}
}
