package enforce

import (
	"testing"
	"time"
)

func TestAWriteThatDidNotWaitToBeWitnessedIsNotTheRuns(t *testing.T) {
	p := newPlugin(t)
	free := p.other("agent:a:main", "free")
	witness := func(name string, latest time.Time) {
		write := Call{ID: name, Tool: "write", Paths: []string{p.folder(name)}, Latest: latest.UnixMilli()}
		p.enforcer.Witness(t.Context(), free.session, write)
		free.called(write)
	}
	p.during(command, func() {
		wentAhead := time.Now()
		p.write(p.folder("by-free"), "")
		witness("by-free", wentAhead)
		p.write(p.folder("own"), "")
		witness("own", time.Now().Add(witnessWait))
	})
	p.wantChanged("own added command[]")
}
