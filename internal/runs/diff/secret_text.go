package diff

import (
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/remit/remit/internal/openclaw/config"
)

// A pattern is tried only at the few places where it could start, since one pass of any over a large file is slow.
const reach = 512

var (
	keyBlock = regexp.MustCompile(`^PRIVATE KEY( BLOCK)?-----([ \t]*\r?\n|(\\+[rn]|\s)+[A-Za-z0-9+/]{8})`)
	urlLogin = regexp.MustCompile(`^://[^\s/:@"']*:([^\s/@"']+)@[\w\[$]`)
	bearer   = regexp.MustCompile(`^(?:Bearer|Basic) ([\w.+/=-]+)`)
	// tokenForm has those that their issuers give a prefix.
	tokenForm = regexp.MustCompile(`^(` + strings.Join([]string{
		`(AKIA|ASIA)[0-9A-Z]{16}$`, `gh[pousr]_\w{20}`, `github_pat_\w{20}`, `glpat-[\w-]{20}`, `xox[abeprs]-[0-9]`,
		`xapp-[0-9]`, `sk-(ant|proj|or|live|test)-[\w-]{12}`, `sk-[A-Za-z0-9]{20}`, `[rs]k_(live|test)_\w{12}`,
		`whsec_\w{20}`, `AIza[\w-]{35}`, `GOCSPX-[\w-]{20}`, `(npm|hf|gsk)_[A-Za-z0-9]{30}`, `pypi-AgE[\w-]{20}`,
		`do[opr]_v1_[0-9a-f]{40}`, `shp(at|ss)_[0-9a-f]{32}`, `tskey-\w+-\w{8}`, `AGE-SECRET-KEY-1`, `PuTTY-User-Key-File-`,
	}, "|") + `)`)
	// dottedToken has a signed web token, and those of Google, SendGrid and Vault.
	dottedToken = regexp.MustCompile(
		`^(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8}|(ya29|hvs)\.[\w-]{20}|SG\.[\w-]{20,}\.[\w-]{20})`,
	)
	placeholder = regexp.MustCompile(`(?i)^[$%]|[<>{}]|\$\(|\.\.\.|x{6}|\*{3}|^(your|my)[_-]|change_?me|redacted`)
	commonWord  = regexp.MustCompile(`(?i)^(pass(w(or)?d)?|pwd|secret|token|test|bar|p|pw|x+)$`)
	// A key is as often that of a cache or a map.
	anyKey        = regexp.MustCompile(`(?i)key(_?id)?s?(_?[0-9]+)?$`)
	credentialKey = regexp.MustCompile(`(?i:(api|access|secret|private|signing|encryption|master|auth|account|license)` +
		`[_-]?key)|^[A-Z0-9_]+_KEY$`)
	hexadecimal     = regexp.MustCompile(`^[0-9a-fA-F-]{20,}$`)
	base64Text      = regexp.MustCompile(`^[A-Za-z0-9+/]{32,}=*$`)
	unpronounceable = regexp.MustCompile(`[b-df-hj-np-tv-xz]{6}|[B-DF-HJ-NP-TV-XZ]{6}`)
)

// secretIn says what a text holds that looks secret. It is empty if there is nothing.
func secretIn(text string) string {
	for range matchesAt(text, "PRIVATE KEY", keyBlock) {
		return "a private key"
	}
	for password := range matchesAt(text, "://", urlLogin) {
		if !placeholder.MatchString(password) && !commonWord.MatchString(password) {
			return "a password in a URL"
		}
	}
	if hasToken(text) {
		return "a token"
	}
	for range assignedSecrets(text) {
		return "a secret's value"
	}
	return ""
}

// matchesAt tries a pattern wherever its start is, and yields its first group.
func matchesAt(text, start string, pattern *regexp.Regexp) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; rest = rest[len(start):] {
			at := strings.Index(rest, start)
			if at < 0 {
				return
			}
			rest = rest[at:]
			match := pattern.FindStringSubmatch(rest[:min(len(rest), reach)])
			if match != nil && !yield(match[1]) {
				return
			}
		}
	}
}

func hasToken(text string) bool {
	const shortest = 20
	for phrase := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) && r != '.' }) {
		if len(phrase) < shortest || !unicode.IsLetter(rune(phrase[0])) && !strings.Contains(phrase, ".") {
			continue
		}
		if dottedToken.MatchString(phrase) {
			return true
		}
		for word := range strings.SplitSeq(phrase, ".") {
			if len(word) >= shortest && tokenForm.MatchString(word) && !placeholder.MatchString(word) {
				return true
			}
		}
	}
	for _, scheme := range []string{"Bearer ", "Basic "} {
		for value := range matchesAt(text, scheme, bearer) {
			if looksRandom(value) {
				return true
			}
		}
	}
	return false
}

func inWord(r rune) bool {
	return r == '_' || r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// assignedSecrets yields each value that is given to a name such as API_KEY, unless it reads as code.
func assignedSecrets(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		names := credentialNames{}
		for at := range len(text) {
			if text[at] != '=' && text[at] != ':' {
				continue
			}
			name := nameBefore(text[max(0, at-longestName):at])
			if !names.has(name) {
				continue
			}
			value, quoted := valueAt(text[at+1 : min(len(text), at+reach)])
			literal := quoted || name == strings.ToUpper(name) && text[at] == '=' && strings.HasPrefix(text[at+1:], value)
			plausible := len(value) >= shortestValue && (looksRandom(value) || literal && looksMadeUp(value))
			if plausible && !placeholder.MatchString(value) && config.IsSecret(name, value) && !yield(value) {
				return
			}
		}
	}
}

const (
	shortestValue   = 12
	longestName     = 64
	rememberedNames = 10_000
)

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

// valueAt is empty for what can only be code or prose.
func valueAt(rest string) (value string, quoted bool) {
	rest = strings.TrimLeft(strings.TrimPrefix(rest, ">"), " \t")
	bare := strings.TrimLeft(rest, "\\\"'`")
	end := strings.IndexAny(bare, " \t\r\n\\\"'`,;([")
	quoted = len(bare) < len(rest)
	switch {
	case end < 0:
		return bare, quoted
	case quoted && bare[end] == ' ', !quoted && (bare[end] == '(' || bare[end] == '['):
		return "", false
	}
	return bare[:end], quoted
}

func nameBefore(text string) string {
	text = strings.TrimRight(text, " \t\\\"'`]:")
	return text[len(strings.TrimRightFunc(text, inWord)):]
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
	return !strings.Contains(value, "://") && (digits >= 3 || digits > 0 && strings.ContainsFunc(value, isSign))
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
