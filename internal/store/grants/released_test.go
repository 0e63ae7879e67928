package grants

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestTheReleasedSampleOpensWhole(t *testing.T) {
	state := newState(t)
	state.Dir = filepath.Join(state.Dir, "state")
	testenv.CopyDir(t, testenv.Testdata("released", "v1-grants", "state"), state.Dir)
	file := Read(state, roster)
	all := file.grants()
	timed := Grant{Agent: "web", Kind: KindMayAsk, Value: "main", Until: moment("2127-03-01T12:00:00Z")}
	if file.Problem() != "" || len(all) != 16 || !slices.Contains(all, timed) {
		t.Errorf("%s %+v", file.Problem(), all)
	}

	// Its differences, one after the other, come to the file.
	changes, err := History(state)
	must(t, err)
	var replayed []Grant
	for _, change := range changes {
		for _, difference := range change.Differences {
			replayed = slices.DeleteFunc(replayed, func(g Grant) bool { return g.lasting() == difference.lasting() })
			if !difference.Removed {
				replayed = append(replayed, difference.Grant)
			}
		}
	}
	missing := slices.ContainsFunc(all, func(g Grant) bool { return !slices.Contains(replayed, g) })
	if len(changes) != 4 || changes[1].User != "ada" || changes[2].Problem == "" || len(replayed) != len(all) || missing {
		t.Errorf("%+v", changes)
	}
}
