package backup

import (
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
)

func TestBackupsKeepTheirOrderWhenTheClockGoesBack(t *testing.T) {
	state := statedir.State{Dir: t.TempDir()}
	actions := []string{"fix", "repair", "resolve"}
	for i, action := range actions {
		if _, err := Take(t.Context(), state, action, time.Now().Add(-time.Duration(i)*time.Hour), nil); err != nil {
			t.Fatal(err)
		}
	}
	all, err := List(state)
	if err != nil || len(all) != len(actions) {
		t.Fatal(all, err)
	}
	for i, b := range all {
		if b.Action != actions[i] {
			t.Errorf("backup %d is that of %s, want %s", i, b.Action, actions[i])
		}
	}
}
