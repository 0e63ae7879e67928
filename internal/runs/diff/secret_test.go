package diff

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for secret, names := range map[bool]string{
		true: `.env .ENV .env.local .env.production.bak prod.env .envrc a/.npmrc .netrc _netrc id_rsa id_ed25519.old tls.key
			cert.pem credentials credentials.json aws_credentials.csv secrets.yaml db-password.txt token token.json .env~
			.ssh/config .aws/config .git-credentials secrets/db .docker/config.json terraform.tfvars client_secret_1.json`,
		false: `.env.example .env.sample env.go environment.ts id_rsa.pub secrets.go secrets/store.go credentials_test.go
			tokenizer.json token.py password.html keys.md README.md package.json env.d.ts secrets.example.yaml .gitignore`,
	} {
		for name := range strings.FieldsSeq(names) {
			if hasSecretName("/srv/project/"+name) != secret {
				t.Errorf("%s: want %v", name, secret)
			}
		}
	}
}

// The samples are put together here, so that no scanner takes this file for a leak.
func TestSecretTexts(t *testing.T) {
	sum := sha256.Sum256(nil)
	random, hex := base64.RawURLEncoding.EncodeToString(sum[:]), fmt.Sprintf("%x", sum)
	header := "-----BEGIN RSA PRIVATE" + " KEY-----"
	for _, text := range []string{
		header + "\nabc\n", `{"k": "` + header + `\n` + hex + `"}`, header + "\r\nabc",
		"see ghp_" + hex[:36], "AKIA" + strings.ToUpper(hex[:16]), "x=sk-ant-" + random, "xoxb-1" + hex,
		"eyJ" + hex + ".eyJ" + hex + "." + hex, "curl -H 'Authorization: Bearer " + random + "'",
		"postgres://app:hunter2@db/app", "redis://:s3cret@cache",
		"API_KEY=" + random, "export STRIPE_KEY='" + hex + "'", `"clientSecret": "` + random + `",`, "password: " + hex,
		`token := "` + random + `"`, `'secret' => '` + hex + `'`, `env["AUTH_TOKEN"] = "` + hex + `"`,
		"DB_PASSWORD=summer-house-2019\n", "Claim token: 01bf47b9-b0e3-4f38-98a7-333ff95b5ed3",
		"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY", "https://host/?access_token=" + random,
		"deploy --token " + random, "mysql --password summer-house-2019 db", `["--api-key", "` + hex + `"]`,
		"<password>summer-house-2019</password>", `<add key="ApiKey" value="` + hex + `"/>`,
		"<key>Password</key>\n\t<string>" + hex + "</string>", "- name: DB_PASSWORD\r\n  value: summer-house-2019",
		`{"name": "API_KEY", "value": "` + hex + `"}`, "ENV API_KEY " + random, "machine a login b password " + hex,
		"define('DB_PASSWORD', 'summer-house-2019');", `client.setToken("` + hex + `")`, `api_key: str = "` + hex + `"`,
		"- **API key:** `" + random + "`", "| token | " + hex + " |", "The password is " + random + ".",
	} {
		if secretIn("first line\n"+text) == "" {
			t.Errorf("shown: %s", text)
		}
	}
	for _, text := range []string{
		"// Check the password, and give out a token.", `password := r.FormValue("password")`,
		"token = base64.StdEncoding.EncodeToString(raw)", "apiKey: process.env.OPENAI_API_KEY_2,",
		`const tokenHeader = "X-Auth-Token"`, `password: "Please enter your password"`, `token = "access_token_v2"`,
		"API_KEY=${API_KEY_FROM_THE_VAULT}", "API_KEY=your-api-key-goes-here-123", "PASSWORD=",
		"secret: str = settings.secret",
		"postgres://user:password@localhost/db", "https://${USER}:${PASS}@host", "http://localhost:8080/@scope/name",
		`cacheKey: "` + hex + `"`, `"integrity": "sha512-` + random + `"`, "PUBLIC_KEY=" + random,
		`if strings.HasPrefix(text, "` + header +
			`") {`, "Authorization: Bearer <token>", "tokenFile: /run/secrets/token1234",
		"task-scheduler-with-a-very-long-name", "secret = lengthsAndStrengthsOfWords",
		"token: self.refreshAccessTokenPromise",
		"ghp_" + strings.Repeat("x", 36), "if token == expectedTokenForThisUser {", "Basic authentication/authorization",
		"deploy --token $DEPLOY_TOKEN_2024", "deploy --token-file /run/token-2024-01", "deploy --token --retries=100000",
		"<password>${env.DB_PASSWORD_123}</password>", "<token></token><id>" + hex + "</id>", "Renew the token\n" + hex,
		"- name: DB_PASSWORD\n  valueFrom: secret-store-2019", "ENV API_KEY_FILE /run/secrets/key-2019",
		`log("token", "2027-01-02T10:00")`, "the cache key " + hex, "the token expires-in-3600-seconds",
	} {
		if what := secretIn(text); what != "" {
			t.Errorf("hidden for %s: %s", what, text)
		}
	}
}
