package migrate

import (
	"slices"
	"testing"
)

func TestProgressCountsEveryEntryOfBothStores(t *testing.T) {
	in := newInstall(t)
	in.put(sidecarDB, cardsSource, "a", cardEntry("a", ""), 1)
	in.put(sidecarDB, boardsSource, "b", "broken", 1)
	in.put(sharedDB, cardsSource, "a", cardEntry("a", ""), 2)
	var seen []Progress
	options := in.options()
	options.Progress = func(p Progress) { seen = append(seen, p) }
	_, err := Apply(t.Context(), options)
	check(t, err)
	equal(t, "the backup is announced", slices.Contains(seen, Progress{Step: "back up"}), true)
	const step = "move the Workboard entries"
	equal(t, "counts", slices.DeleteFunc(seen, func(p Progress) bool { return p.Total == 0 }), []Progress{
		{step, 1, 3}, {step, 2, 3}, {step, 3, 3},
	})
}
