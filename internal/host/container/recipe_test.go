//go:build unix

package container

import (
	"strconv"
	"testing"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/testenv"
)

func TestLabelsLeadToEveryKnownRecipe(t *testing.T) {
	spec := specAt(t, testenv.Root(t), "", sandboxConfig(`workspaceAccess: "rw"`))
	assumed := NewPlan(spec).For("k")
	got, known := assumed.AsLabelled(Summary{}, assumed.ConfigHash())
	if !known || got.ConfigHash() != assumed.ConfigHash() {
		t.Error("the expected hash was set aside for want of labels")
	}
	for _, spec.Release.Recipe = range release.Recipes() {
		recipe, hash := spec.Release.Recipe, NewPlan(spec).For("k").ConfigHash()
		live := Summary{
			Epoch:  recipe.CreateArgsEpoch,
			Labels: map[string]string{"openclaw.mountFormatVersion": strconv.Itoa(recipe.MountFormatVersion)},
		}
		if got, known := assumed.AsLabelled(live, hash); !known || got.ConfigHash() != hash {
			t.Errorf("%+v: its own hash was not found", recipe)
		}
		if _, known := assumed.AsLabelled(live, "old"); !known {
			t.Errorf("%+v: a wrong hash passes for an unknown recipe", recipe)
		}
		live.Labels["openclaw.mountFormatVersion"] = "99"
		if _, known := assumed.AsLabelled(live, "new"); known {
			t.Errorf("%+v: a new mount format is known", recipe)
		}
	}
}
