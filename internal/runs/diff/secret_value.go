package diff

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/remit/remit/internal/openclaw/config"
)

var (
	// A key is as often that of a cache or a map.
	anyKey        = regexp.MustCompile(`(?i)key(_?id)?s?(_?[0-9]+)?$`)
	credentialKey = regexp.MustCompile(`(?i:(api|access|secret|private|signing|encryption|master|auth|account|license)` +
		`[_-]?key)|^[A-Z0-9_]+_KEY$`)
	hexadecimal     = regexp.MustCompile(`^[0-9a-fA-F-]{20,}$`)
	base64Text      = regexp.MustCompile(`^[A-Za-z0-9+/]{32,}=*$`)
	unpronounceable = regexp.MustCompile(`[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{6}`)
)

const (
	shortestValue   = 12
	lookBack        = 128 // how far before a value its name may start
	rememberedNames = 10_000

	quotes = "\\\"'`"
	// A value follows one of these.
	openers = quotes + " \t=:>"
	// Only these stand between a name and its value.
	linking = openers + "](,|*"
	closers = quotes + " \t\r\n,;(["
)

// assignedSecrets yields each value that is given to a name such as API_KEY, unless it reads as code.
func assignedSecrets(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		names := credentialNames{}
		for at := 1; at+shortestValue <= len(text); at++ {
			if !isOpener[text[at-1]] || isOpener[text[at]] || strings.ContainsAny(text[at:at+shortestValue], closers) {
				continue
			}
			name, link := nameBefore(text[max(0, at-lookBack):at])
			if !names.has(name) {
				continue
			}
			quoted := strings.ContainsAny(text[at-1:at], quotes)
			value := valueAt(text[at:min(len(text), at+reach)], quoted)
			plausible := looksRandom(value) || isLiteral(name, link, quoted) && looksMadeUp(value)
			if plausible && !placeholder.MatchString(value) && config.IsSecret(name, value) && !yield(value) {
				return
			}
		}
	}
}

// secretSettings takes a file of secrets, and yields each NAME=value that sets one, however little it looks so.
func secretSettings(text string) iter.Seq[string] {
	const shortest = 4
	return func(yield func(string) bool) {
		names := credentialNames{}
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, " \t\r\n,")
			at := strings.IndexAny(line, "=:")
			if at < 0 {
				continue
			}
			head := strings.TrimRight(line[:at], openers)
			name, value := lastWord(head), strings.Trim(line[at:], openers)
			isSet := len(value) >= shortest && !placeholder.MatchString(value) && !commonWord.MatchString(value)
			if isSet && names.has(name) && config.IsSecret(name, value) && !yield(line[len(head)-len(name):]) {
				return
			}
		}
	}
}

var isOpener = func() (set [256]bool) {
	for _, b := range []byte(openers) {
		set[b] = true
	}
	return set
}()

// isLiteral reports whether what a name is given in this way is surely its value, and not a variable or the next word.
func isLiteral(name, link string, quoted bool) bool {
	inCapitals := name == strings.ToUpper(name)
	switch {
	case strings.HasPrefix(name, "--"), strings.HasSuffix(link, ">") && !strings.HasSuffix(link, "=>"):
		return true
	case quoted:
		return inCapitals || strings.ContainsAny(link, "=:")
	}
	return inCapitals && (link == "=" || strings.Contains(link, "value"))
}

// fillers stand between a name and its value, as in name="token" value="…" or token: str = "…".
var fillers = []string{"value", "string", "str", "is"}

// nameBefore gives the last word that is neither a filler nor a closing tag, and what follows it.
func nameBefore(text string) (name, link string) {
	rest := strings.TrimRight(text, linking)
	for {
		name = lastWord(rest)
		before := rest[:len(rest)-len(name)]
		if strings.EqualFold(name, "key") && strings.HasSuffix(before, " ") {
			return lastWord(before[:len(before)-1]) + "_key", text[len(rest):]
		}
		isFiller := func(filler string) bool { return strings.EqualFold(filler, name) }
		if !strings.HasSuffix(before, "</") && !slices.ContainsFunc(fillers, isFiller) {
			return name, text[len(rest):]
		}
		rest = strings.TrimRight(before, linking+"</\r\n")
	}
}

func lastWord(text string) string { return text[len(strings.TrimRightFunc(text, inWord)):] }

// valueAt is empty for what can only be code or prose.
func valueAt(rest string, quoted bool) string {
	if end := strings.IndexAny(rest, closers); end >= 0 {
		if quoted && rest[end] == ' ' || !quoted && (rest[end] == '(' || rest[end] == '[') {
			return ""
		}
		rest = rest[:end]
	}
	value, _, _ := strings.Cut(rest, "</")
	if len(value) < shortestValue {
		return ""
	}
	return value
}

// credentialNames remembers its answers, as a large file has the same few names again and again.
type credentialNames map[string]bool

func (known credentialNames) has(name string) bool {
	name = strings.TrimRight(name, "0123456789_")
	if len(name) < len("pat") {
		return false
	}
	is, asked := known[name]
	if !asked {
		is = config.IsSecret(name, "any") && namesCredential(name)
		if len(known) < rememberedNames {
			known[name] = is
		}
	}
	return is
}

func namesCredential(name string) bool {
	if anyKey.MatchString(name) {
		return credentialKey.MatchString(name) && !strings.Contains(strings.ToLower(name), "public")
	}
	return true
}

// looksMadeUp is for a password that a person chose, as against the name of one.
func looksMadeUp(value string) bool {
	digits := 0
	for _, r := range value {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	isSign := func(r rune) bool { return strings.ContainsRune("!@#%^&*+", r) }
	isOther := strings.Contains(value, "://") || strings.HasPrefix(value, "--")
	return !isOther && (digits >= 3 || digits > 0 && strings.ContainsFunc(value, isSign))
}

// looksRandom counts how often the kind of character changes, which in a name it does once in a word.
func looksRandom(value string) bool {
	if len(value) < 16 {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := rune(value[i-1]), rune(value[i])
		if unicode.IsLower(a) && unicode.IsUpper(b) || unicode.IsLetter(a) && unicode.IsDigit(b) ||
			unicode.IsDigit(a) && unicode.IsLetter(b) {
			changes++
		}
	}
	longerThanAName := base64Text.MatchString(value) && strings.ContainsAny(value, "0123456789")
	return changes*4 >= len(value) || longerThanAName || hexadecimal.MatchString(value) ||
		unpronounceable.MatchString(value)
}
