package diff

import (
	"path"
	"regexp"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/hostfiles"
)

// dataEnding is that of a file of settings, or none: secrets.yaml holds secrets, and secrets.go handles them.
const dataEnding = `(\.(json5?|ya?ml|toml|ini|txt|xml|csv|conf|cfg|properties|tfvars))?`

var (
	copyEnding  = regexp.MustCompile(`(\.(bak|backup|old|orig|save|swp|tmp|[0-9]+)|~)+$`)
	exampleName = regexp.MustCompile(`(^|[._-])(example|sample|template|tmpl|dist|schema)([._-]|$)|\.pub$|\.d\.ts$`)
	secretName  = regexp.MustCompile(strings.Join([]string{
		`^\.env(rc)?([._-].*)?$`, `\.env$`, `^\.dev\.vars$`,
		`\.(key|pem|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfstate|secrets?|token)$`,
		`^id_(rsa|dsa|ecdsa|ed25519)[^.]*$`, `^ssh_host_.*_key$`,
		`^[._](npmrc|netrc|pypirc|pgpass|htpasswd|my\.cnf|s3cfg|boto|dockercfg|vault-token|vault_pass(\.txt)?)$`,
		`^(kubeconfig|shadow|openclaw\.json|auth(-profiles)?\.json|device-auth\.json)$`,
		`(^|[._-])(credentials?|secrets?|passwords?|token|api[_-]?keys?)(\.(local|dev|prod|production))?` + dataEnding + `$`,
		`^(client[_-]secret|service[_-]?account).*\.json$`,
	}, "|"))
	secretPlace = regexp.MustCompile(
		`/\.?(secrets|credentials)/[^/.]+` + dataEnding + `$|/\.docker/config\.json$|/gh/hosts\.yml$|/\.git/config$`,
	)
)

// hasSecretName reports whether a file at that absolute path, with slashes, is of a kind that holds secrets.
func hasSecretName(whole string) bool {
	folded := copyEnding.ReplaceAllString(strings.ToLower(whole), "")
	name := path.Base(folded)
	if exampleName.MatchString(name) {
		return false
	}
	for place := range hostpath.Upwards(whole) {
		known, found := hostfiles.ByName(place)
		if found && known.Kind == hostfiles.Credentials {
			return true
		}
	}
	return secretName.MatchString(name) || secretPlace.MatchString(folded)
}
