package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/xeipuuv/gojsonpointer"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// credential returns the shared secret that the Gateway expects, and its kind: "token" or
// "password". Both are empty if the Gateway asks for none. As in the Gateway, the config wins
// over the environment. No error holds a secret.
func (c settings) credential() (kind, secret string, err error) {
	auth := c.Root.Get("gateway").Get("auth")
	variable := func(kind string) string { return "OPENCLAW_GATEWAY_" + strings.ToUpper(kind) }
	switch kind = auth.Get("mode").Text(); kind {
	case "none":
		return "", "", nil
	case "trusted-proxy": // a local client that is not behind the proxy may give the password
		kind = "password"
	case "":
		kind = "token"
		password := auth.Get("password")
		if !ident.Blank(password.Text()+c.Getenv(variable("password"))) || len(password.Keys()) > 0 {
			kind = "password"
		}
	}
	secret, err = c.secret(auth.Get(kind))
	if err != nil {
		secret = c.Getenv(variable(kind))
		if ident.Blank(secret) {
			return "", "", fmt.Errorf("gateway.auth.%s %w; or give remit the %[1]s in %[3]s", kind, err, variable(kind))
		}
	}
	secret = cmp.Or(strings.TrimSpace(secret), strings.TrimSpace(c.Getenv(variable(kind))))
	if secret == "" {
		return "", "", fmt.Errorf("the Gateway's %s is not known: set gateway.auth.%[1]s or %s", kind, variable(kind))
	}
	return kind, secret, nil
}

// secret resolves a value that may be a reference to a variable, a file or OpenClaw's store. It runs no program.
func (c settings) secret(value *configdoc.Node) (string, error) {
	source, id := value.Get("source").Text(), value.Get("id").Text()
	variable := regexp.MustCompile(`^\$(?:\{([A-Z][A-Z0-9_]*)\}|([A-Z][A-Z0-9_]*))$`)
	if match := variable.FindStringSubmatch(strings.TrimSpace(value.Text())); match != nil {
		source, id = "env", match[1]+match[2]
	}
	switch source {
	case "":
		return value.Text(), nil
	case "env":
		if ident.Blank(c.Getenv(id)) {
			return "", fmt.Errorf("refers to a variable that is not set here: set it, for instance in %s", c.state.Path(".env"))
		}
		return c.Getenv(id), nil
	case "file":
		secrets := c.Root.Get("secrets")
		name := cmp.Or(value.Get("provider").Text(), secrets.Get("defaults").Get("file").Text(), "default")
		return c.fileSecret(secrets.Get("providers").Get(name), id)
	case "store":
		return c.storedSecret(id)
	}
	return "", fmt.Errorf(
		"refers to a secret of source %q, which remit does not read: use an env, file or store reference", source,
	)
}

func (c settings) storedSecret(name string) (secret string, err error) {
	ctx := context.Background() // one row of a local file, with a busy timeout
	db, err := sqlite.OpenToRead(ctx, c.state.Path(statedir.SharedDB))
	if err == nil {
		defer db.Close()
		err = db.QueryRowContext(ctx, `SELECT value FROM secret_store_entries
			WHERE scope_kind = 'team' AND scope_id = '' AND name = ? AND deleted_at_ms IS NULL`, name).Scan(&secret)
	}
	if err != nil {
		return "", fmt.Errorf("refers to %s, which OpenClaw's secret store does not give (%w): store it there", name, err)
	}
	return secret, nil
}

func (c settings) fileSecret(provider *configdoc.Node, pointer string) (string, error) {
	if ident.Blank(provider.Get("path").Text()) {
		return "", errors.New("refers to a file provider that has no path: add it to secrets.providers")
	}
	path := c.state.Resolve(provider.Get("path").Text())
	text, err := lenient.ReadText(path, 1<<20)
	if err != nil {
		return "", fmt.Errorf("refers to a file that cannot be read (%w): make it readable", err)
	}
	if provider.Get("mode").Text() == "singleValue" {
		return text, nil
	}
	// The parser's own errors would quote the file.
	var document, found any
	parsed, err := gojsonpointer.NewJsonPointer(pointer)
	if err == nil && json.Unmarshal([]byte(text), &document, lenient.JSON) == nil {
		found, _, _ = parsed.Get(document)
	}
	if secret, ok := found.(string); ok {
		return secret, nil
	}
	return "", fmt.Errorf("refers to %s, which is not JSON with a string at %q: correct that", path, pointer)
}
