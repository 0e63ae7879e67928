package gateway_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
)

type files map[string]string

// local resolves the endpoint of a state directory with this config. Nothing is dialled.
func local(t *testing.T, config, env string, more files) (gateway.Endpoint, error) {
	t.Helper()
	home := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(home, "state", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("openclaw.json", config)
	for name, text := range more {
		write(name, text)
	}
	environ := append(
		strings.Fields(env), "HOME="+home, "TMPDIR="+home, "OPENCLAW_STATE_DIR="+filepath.Join(home, "state"),
	)
	inst, err := openclaw.Open(t.Context(), statedir.Location{Environ: environ, WorkDir: home}, "")
	if err != nil {
		t.Fatal(err)
	}
	defer inst.Close()
	return gateway.Local(inst)
}

func TestLocalFindsThePort(t *testing.T) {
	lock := func(pid int, role string) files {
		return files{"tmp/openclaw-0/gateway.state.lock": fmt.Sprintf(`{"pid":%d,"role":%q,"port":4003}`, pid, role)}
	}
	for name, c := range map[string]struct {
		setting, env string
		files        files
		want         int
	}{
		"default":             {"", "", nil, 18789},
		"profile":             {"", "OPENCLAW_PROFILE=a", nil, 20000 + 0xe40c292c%40000},
		"config":              {"port: 4001", "OPENCLAW_PROFILE=a", nil, 4001},
		"variable":            {"port: 4001", "OPENCLAW_GATEWAY_PORT=4002", nil, 4002},
		"variable in .env":    {"port: 4001", "", files{".env": "OPENCLAW_GATEWAY_PORT=4002"}, 4002},
		"variable with host":  {"", "OPENCLAW_GATEWAY_PORT=example.com:4002", nil, 4002},
		"variable, no port":   {"port: 4001", "OPENCLAW_GATEWAY_PORT=70000", nil, 4001},
		"bound elsewhere too": {`port: 4001, bind: "custom", customBindHost: "192.0.2.1"`, "", nil, 4001},
		"running":             {"port: 4001", "OPENCLAW_GATEWAY_PORT=4002", lock(os.Getpid(), "gateway"), 4003},
		"lock of the dead":    {"port: 4001", "", lock(1<<30, "gateway"), 4001},
		"lock of another job": {"port: 4001", "", lock(os.Getpid(), "sqlite-maintenance"), 4001},
	} {
		endpoint, err := local(t, `{gateway: {auth: {mode: "none"}, `+c.setting+`}}`, c.env, c.files)
		if want := fmt.Sprint("ws://127.0.0.1:", c.want); err != nil || endpoint.String() != want {
			t.Errorf("%s: %v, %v; want %s", name, endpoint, err, want)
		}
	}
}

const providers = `secrets: {providers: {
	many: {source: "file", path: "~/state/many.json"}, one: {source: "file", path: "~/state/one", mode: "singleValue"}}}`

func TestLocalFindsTheCredential(t *testing.T) {
	byToken, byPassword := gateway.Endpoint{Token: token}, gateway.Endpoint{Password: token}
	stored := files{".env": "KEPT=" + token, "many.json": `{"a/b": {"c": "` + token + `"}}`, "one": token + "\r\n"}
	for _, c := range []struct {
		auth, env string
		want      gateway.Endpoint
	}{
		{`token: " ` + token + ` "`, "OPENCLAW_GATEWAY_TOKEN=stale", byToken},
		{``, "OPENCLAW_GATEWAY_TOKEN=" + token, byToken},
		{`token: "${KEPT}"`, "", byToken},
		{`token: "$KEPT"`, "", byToken},
		{`token: {source: "env", provider: "default", id: "KEPT"}`, "", byToken},
		{`token: {source: "file", provider: "many", id: "/a~1b/c"}`, "", byToken},
		{`token: {source: "exec", provider: "vault", id: "x"}`, "OPENCLAW_GATEWAY_TOKEN=" + token, byToken},
		{`mode: "token", token: "${KEPT}", password: "unused"`, "", byToken},
		{`password: {source: "file", provider: "one", id: "value"}`, "", byPassword},
		{`mode: "password", token: "unused"`, "OPENCLAW_GATEWAY_PASSWORD=" + token, byPassword},
		{`mode: "none", token: "unused"`, "", gateway.Endpoint{}},
	} {
		got, err := local(t, `{gateway: {auth: {`+c.auth+`}}, `+providers+`}`, c.env, stored)
		got.Port = 0
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s with %q: token %q, password %q, %v", c.auth, c.env, string(got.Token), string(got.Password), err)
		}
	}
}

func TestLocalSaysWhatIsMissing(t *testing.T) {
	for _, c := range []struct {
		setting string
		kind    error
		text    string
	}{
		{``, gateway.ErrAuth, "OPENCLAW_GATEWAY_TOKEN"},
		{`auth: {token: "${UNSET}"}`, gateway.ErrAuth, ".env"},
		{`auth: {token: {source: "exec", provider: "vault", id: "x"}}`, gateway.ErrAuth, "exec"},
		{`auth: {token: {source: "file", provider: "many", id: "/a"}}`, gateway.ErrAuth, "many.json"},
		{`auth: {token: {source: "file", provider: "one", id: "value"}}`, gateway.ErrAuth, "cannot be read"},
		{`auth: {token: {source: "file", provider: "none", id: "value"}}`, gateway.ErrAuth, "secrets.providers"},
		{`auth: {mode: "none"}, tls: {enabled: true}`, gateway.ErrNotRunning, "gateway-cert.pem"},
		{`mode: "remote", auth: {token: "` + token + `"}`, gateway.ErrRemote, "where the Gateway runs"},
	} {
		_, err := local(t, `{gateway: {`+c.setting+`}, `+providers+`}`, "", files{"many.json": "{" + token})
		wantError(t, err, c.kind, c.text)
	}
	if _, err := local(t, `{gateway:`, "", nil); err == nil {
		t.Error("a broken config gave an endpoint")
	}
}

func TestLocalPinsTheFirstCertificate(t *testing.T) {
	const chain = "-----BEGIN CERTIFICATE-----\nbGVhZg==\n-----END CERTIFICATE-----\n-----BEGIN CERTIFICATE-----\n" +
		"cm9vdA==\n-----END CERTIFICATE-----\n"
	endpoint, err := local(
		t, `{gateway: {port: 4001, auth: {mode: "none"}, tls: {enabled: true, certPath: "~/state/chain.pem"}}}`, "",
		files{"chain.pem": chain},
	)
	if err != nil || string(endpoint.Certificate) != "leaf" || endpoint.String() != "wss://127.0.0.1:4001" {
		t.Errorf("%v with %q, %v", endpoint, endpoint.Certificate, err)
	}
}
