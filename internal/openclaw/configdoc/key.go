package configdoc

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
)

// Key is a place in the config: object keys (string) and array indexes (int).
type Key []any

var plainKey = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$:-]*$`)

// String spells the key as `openclaw config set` takes it, before any quoting for a shell:
// agents.list[0].tools.byProvider["openai/gpt-5.6"].
func (k Key) String() string {
	var path strings.Builder
	for _, step := range k {
		name, isName := step.(string)
		switch {
		case !isName:
			fmt.Fprintf(&path, "[%v]", step)
		case plainKey.MatchString(name):
			path.WriteString("." + name)
		default:
			quoted, _ := json.Marshal(name, lenient.JSON) // a string always encodes
			fmt.Fprintf(&path, "[%s]", quoted)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// KeyRank orders the keys of an object as JavaScript does: whole numbers come first, by value.
func KeyRank(key string) uint64 {
	if number, err := strconv.ParseUint(key, 10, 32); err == nil && strconv.FormatUint(number, 10) == key {
		return number
	}
	return math.MaxUint32
}
