package lenient

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// DidYouMean names the key of which name may be a misspelling, if there is one.
func DidYouMean(name string, keys []string) string {
	i := slices.IndexFunc(keys, func(key string) bool {
		slips := min((len(key)+1)/3, 2)
		swapped := len(name) == len(key) &&
			slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(key))))
		return swapped ||
			len(name) <= len(key)+slips && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(key)) <= slips
	})
	if i < 0 {
		return ""
	}
	return " (did you mean " + keys[i] + "?)"
}
