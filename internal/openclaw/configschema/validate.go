// Package configschema tells whether a release of OpenClaw takes a config. Start with [Validate].
package configschema

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/release"
)

// maxFaults keeps the report of a hopeless file readable.
const maxFaults = 50

// validator collects the faults of a document.
type validator struct {
	release release.Release
	faults  []*configdoc.Error
}

// A rule judges a value that is present.
type rule func(*validator, *configdoc.Node)

// fields gives the rule for each key of an object.
type fields map[string]rule

// Validate returns the first fault, with the others attached, or nil.
func Validate(doc *configdoc.Node, r release.Release) *configdoc.Error {
	v := validator{release: r}
	configSchema()(&v, doc)
	v.unknownKeys(doc)
	if len(v.faults) == 0 {
		return nil
	}
	if more := len(v.faults) - maxFaults; more > 1 {
		v.faults = append(v.faults[:maxFaults], doc.Fault("has %d more faults", more))
	}
	v.faults[0].More = v.faults[1:]
	return v.faults[0]
}

// require records a fault at n unless ok, which it returns.
func (v *validator) require(ok bool, n *configdoc.Node, format string, args ...any) bool {
	if !ok {
		v.faults = append(v.faults, n.Fault(format, args...))
	}
	return ok
}

func boolean(v *validator, n *configdoc.Node) { v.require(n.IsBool(), n, "must be true or false") }

func text(v *validator, n *configdoc.Node) {
	if v.require(n.IsText(), n, "must be a string") {
		v.legible(n.Text(), n)
	}
}

// legible refuses text that lost characters on its way in, and so may name another path than was meant.
func (v *validator) legible(text string, n *configdoc.Node) {
	v.require(!strings.ContainsRune(text, utf8.RuneError), n,
		`holds half of a surrogate pair (\ud800 to \udfff) or bytes that are not UTF-8; write the character `+
			`itself and save as UTF-8`)
}

func filledText(v *validator, n *configdoc.Node) {
	text(v, n)
	v.require(!n.IsText() || n.Text() != "", n, "must not be empty")
}

func textOrNumber(v *validator, n *configdoc.Node) {
	if number := configdoc.Optional[float64](n); number != nil {
		v.require(!math.IsInf(*number, 0) && !math.IsNaN(*number), n, "must be finite")
	} else if v.require(n.IsText(), n, "must be a string or a number") {
		text(v, n)
	}
}

func positive(v *validator, n *configdoc.Node) {
	number := n.NumberOr(0)
	v.require(number > 0 && !math.IsInf(number, 0), n, "must be a number above 0")
}

const maxSafeInteger = 1<<53 - 1

func integer(least, most float64) rule {
	return func(v *validator, n *configdoc.Node) {
		number := n.NumberOr(math.NaN())
		v.require(number == math.Trunc(number) && least <= number && number <= most, n,
			"must be a whole number from %.0f to %.0f", least, most)
	}
}

func oneOf(choices ...string) rule {
	return func(v *validator, n *configdoc.Node) {
		v.require(slices.Contains(choices, n.Text()), n, `must be "%s"`, strings.Join(choices, `" or "`))
	}
}

func listOf(each rule) rule {
	return func(v *validator, n *configdoc.Node) {
		v.require(n.IsList(), n, "must be a list")
		for _, item := range n.Items() {
			each(v, item)
		}
	}
}

func mapOf(each rule) rule {
	return func(v *validator, n *configdoc.Node) {
		v.require(n.IsObject(), n, "must be an object")
		for _, name := range n.Keys() {
			v.legible(name, n.Get(name))
			each(v, n.Get(name))
		}
	}
}

var isObject, isList, isBool = (*configdoc.Node).IsObject, (*configdoc.Node).IsList, (*configdoc.Node).IsBool

// when picks a rule by the value's type.
func when(is func(*configdoc.Node) bool, then, otherwise rule) rule {
	return func(v *validator, n *configdoc.Node) {
		if is(n) {
			then(v, n)
		} else {
			otherwise(v, n)
		}
	}
}

func all(rules ...rule) rule {
	return func(v *validator, n *configdoc.Node) {
		for _, check := range rules {
			check(v, n)
		}
	}
}

// objectOf judges the values of the keys that f names.
func objectOf(f fields) rule {
	return func(v *validator, n *configdoc.Node) {
		v.require(n.IsObject(), n, "must be an object")
		for _, name := range n.Keys() {
			if check, known := f[name]; known {
				check(v, n.Get(name))
			}
		}
	}
}
