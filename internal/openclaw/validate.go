package openclaw

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/openclaw/release"
)

// maxFaults keeps the report of a hopeless file readable.
const maxFaults = 50

// validator collects the faults of a document.
type validator struct {
	release release.Release
	faults  []*ConfigError
}

// A rule judges a value that is present.
type rule func(*validator, *node)

// fields gives the rule for each key of an object.
type fields map[string]rule

// validate returns the first fault, with the others attached, or nil.
func validate(doc *node, r release.Release) *ConfigError {
	v := validator{release: r}
	configSchema()(&v, doc)
	v.unknownKeys(doc)
	if len(v.faults) == 0 {
		return nil
	}
	if more := len(v.faults) - maxFaults; more > 1 {
		v.faults = append(v.faults[:maxFaults], doc.fault("has %d more faults", more))
	}
	v.faults[0].More = v.faults[1:]
	return v.faults[0]
}

// require records a fault at n unless ok, which it returns.
func (v *validator) require(ok bool, n *node, format string, args ...any) bool {
	if !ok {
		v.faults = append(v.faults, n.fault(format, args...))
	}
	return ok
}

func boolean(v *validator, n *node) { v.require(is[bool](n), n, "must be true or false") }

func text(v *validator, n *node) {
	if v.require(is[string](n), n, "must be a string") {
		v.legible(n.text(), n)
	}
}

// legible refuses text that lost characters on its way in, and so may name another path than was meant.
func (v *validator) legible(text string, n *node) {
	v.require(!strings.ContainsRune(text, utf8.RuneError), n,
		`holds half of a surrogate pair (\ud800 to \udfff) or bytes that are not UTF-8; write the character `+
			`itself and save as UTF-8`)
}

func filledText(v *validator, n *node) {
	text(v, n)
	v.require(n.value != "", n, "must not be empty")
}

func textOrNumber(v *validator, n *node) {
	if number, ok := as[float64](n); ok {
		v.require(!math.IsInf(number, 0) && !math.IsNaN(number), n, "must be finite")
	} else if v.require(is[string](n), n, "must be a string or a number") {
		text(v, n)
	}
}

func positive(v *validator, n *node) {
	number := valueOr(n, 0.0)
	v.require(number > 0 && !math.IsInf(number, 0), n, "must be a number above 0")
}

const maxSafeInteger = 1<<53 - 1

func integer(least, most float64) rule {
	return func(v *validator, n *node) {
		number, ok := as[float64](n)
		v.require(ok && number == math.Trunc(number) && least <= number && number <= most, n,
			"must be a whole number from %.0f to %.0f", least, most)
	}
}

func oneOf(choices ...string) rule {
	return func(v *validator, n *node) {
		v.require(slices.Contains(choices, n.text()), n, `must be "%s"`, strings.Join(choices, `" or "`))
	}
}

func listOf(each rule) rule {
	return func(v *validator, n *node) {
		v.require(is[[]*node](n), n, "must be a list")
		for _, item := range n.items() {
			each(v, item)
		}
	}
}

func mapOf(each rule) rule {
	return func(v *validator, n *node) {
		v.require(is[*object](n), n, "must be an object")
		for _, name := range n.keys() {
			v.legible(name, n.get(name))
			each(v, n.get(name))
		}
	}
}

// when picks a rule by whether the value is a T.
func when[T any](then, otherwise rule) rule {
	return func(v *validator, n *node) {
		if is[T](n) {
			then(v, n)
		} else {
			otherwise(v, n)
		}
	}
}

func all(rules ...rule) rule {
	return func(v *validator, n *node) {
		for _, check := range rules {
			check(v, n)
		}
	}
}

// objectOf judges the values of the keys that f names.
func objectOf(f fields) rule {
	return func(v *validator, n *node) {
		v.require(is[*object](n), n, "must be an object")
		for _, name := range n.keys() {
			if check, known := f[name]; known {
				check(v, n.get(name))
			}
		}
	}
}
