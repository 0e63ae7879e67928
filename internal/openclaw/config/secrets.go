package config

import (
	"maps"
	"regexp"
	"strings"

	"github.com/remit/remit/internal/openclaw/configdoc"
)

var (
	// A name says what it holds with its last word: AUTH_TOKEN is a secret, and AUTH_URL is not.
	secretName = regexp.MustCompile(`(?i)(token|secret|passw(or)?d|passphrase|credential|cookie|authorization|` +
		`key(_?id)?|[_-](auth|pwd)|(^|[_-])(pass|pat)|(identity|certificate)Data)s?(_?[0-9]+)?$`)
	sessionName = regexp.MustCompile(`(session|Session|main)Key$`)
	// A secret in base64 may start with a slash too, but has capitals and no dot.
	filePath    = regexp.MustCompile(`^[~.]*/([^A-Z]*$|.*\.)`)
	urlPassword = regexp.MustCompile(`^([a-z][a-z0-9+]*://[^/?#:@\\]*:)[^/?#@\\]+@`)
	namedValue  = regexp.MustCompile(`^([\w-]+)=(\S+)$`)
)

// IsSecret reports whether a value is a secret by its name.
func IsSecret(name, value string) bool {
	return secretName.MatchString(name) && !sessionName.MatchString(name) && value != "" && !filePath.MatchString(value)
}

// withoutSecret gives a text that stays the same when the secret in a named value is replaced with another.
// Where a secret comes from, be it a file or a variable, is no secret.
func withoutSecret(name, value string) string {
	if IsSecret(name, value) {
		return "(secret)" + strings.Join(configdoc.References(value), "")
	}
	if parts := namedValue.FindStringSubmatch(value); parts != nil && secretName.MatchString(parts[1]) {
		return parts[1] + "=" + withoutSecret(parts[1], parts[2])
	}
	return urlPassword.ReplaceAllString(value, "${1}(secret)@")
}

// WithoutSecrets keeps the name of each variable, and its value unless that is a secret.
func (s Sandbox) WithoutSecrets() Sandbox {
	s.Docker.Env = maps.Clone(s.Docker.Env)
	for name, value := range s.Docker.Env {
		s.Docker.Env[name] = withoutSecret(name, value)
	}
	return s
}
