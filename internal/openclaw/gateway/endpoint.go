// Package gateway is a client of a running OpenClaw Gateway. Start with [DialLocal].
package gateway

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"

	"github.com/remit/remit/internal/openclaw"
)

// Endpoint is a Gateway on this machine. It has no host, so the credential cannot go to another one.
type Endpoint struct {
	Port            int
	Token, Password Secret
	// Certificate is the one that the Gateway has to present, in DER. Without it there is no TLS.
	Certificate []byte
}

// Secret is a credential that does not show when it is printed or encoded.
type Secret string

const hidden = "[hidden]"

// Format prints a placeholder.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, hidden) }

// MarshalText gives a placeholder.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }

// Local returns the endpoint of an installation's own Gateway, running or not.
// It fails with [ErrRemote] if there is no such Gateway, and with [ErrAuth] if its credential is not known.
func Local(inst *openclaw.Installation) (Endpoint, error) {
	endpoint, err := locate(inst)
	if err != nil {
		return Endpoint{}, err
	}
	switch kind, secret, err := (settings{inst.Config, inst.State}).credential(); {
	case err != nil:
		return Endpoint{}, failure(ErrAuth, "%v", err)
	case kind == "password":
		endpoint.Password = Secret(secret)
	default:
		endpoint.Token = Secret(secret)
	}
	return endpoint, nil
}

// locate gives the endpoint without its credential.
func locate(inst *openclaw.Installation) (Endpoint, error) {
	if inst.ConfigErr != nil {
		return Endpoint{}, fmt.Errorf("the config does not say where the Gateway is: %w", inst.ConfigErr)
	}
	listener, err := settings{inst.Config, inst.State}.listener()
	if err != nil {
		return Endpoint{}, err
	}
	if listener.Remote {
		return Endpoint{}, failure(
			ErrRemote, `gateway.mode is "remote": run remit where the Gateway runs, on its state directory`,
		)
	}
	endpoint := Endpoint{Port: listener.Port}
	if listener.CertFile != "" {
		endpoint.Certificate, err = readCertificate(listener.CertFile)
	}
	return endpoint, err
}

func readCertificate(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, failure(
			ErrNotRunning, "gateway.tls is on but there is no certificate at %s: start the Gateway, which makes one", path,
		)
	} else if err != nil {
		return nil, fmt.Errorf("read the Gateway's certificate: %w", err)
	}
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			return block.Bytes, nil
		}
	}
	return nil, fmt.Errorf("%s holds no PEM certificate", path)
}

// String is the endpoint's URL.
func (e Endpoint) String() string {
	if e.Certificate != nil {
		return fmt.Sprint("wss://127.0.0.1:", e.Port)
	}
	return fmt.Sprint("ws://127.0.0.1:", e.Port)
}

// httpClient uses no proxy and follows no redirect.
func (e Endpoint) httpClient() *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{
			// The certificate is usually self-signed and names no loopback address, so it is pinned instead.
			InsecureSkipVerify: true,
			VerifyConnection: func(state tls.ConnectionState) error {
				if !bytes.Equal(state.PeerCertificates[0].Raw, e.Certificate) {
					return failure(
						ErrAuth,
						"%s does not present the certificate of gateway.tls, so the credential was not sent: "+
							"restart the Gateway if it was renewed",
						e,
					)
				}
				return nil
			},
		}},
	}
}
