package render

import (
	"strings"
	"testing"

	"github.com/remit/remit/internal/runs/restore"
)

func TestAPlanNamesItsRunAsTheListDoes(t *testing.T) {
	var out strings.Builder
	RestorePlan(&out, &restore.Plan{ID: "3fa85c01d2", RunID: "not-unique"})
	if !strings.Contains(out.String(), "Undo of run 3fa85c01d2 ") {
		t.Error(out.String())
	}
}
