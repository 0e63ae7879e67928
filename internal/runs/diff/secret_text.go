package diff

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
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
