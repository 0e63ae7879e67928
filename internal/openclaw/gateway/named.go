package gateway

import (
	"errors"
	"net/url"
	"strconv"

	"github.com/remit/remit/internal/openclaw"
)

// Named is what a command line says about the Gateway. Its zero value means the installation's own.
type Named struct {
	URL             string
	Port            int
	Token, Password Secret
}

// Given reports whether anything was named.
func (n Named) Given() bool { return n != Named{} }

// Found is the result of [Find].
type Found struct {
	Endpoint
	// Proven is true when a Gateway that accepts the endpoint's credential is the installation's own.
	Proven bool
	// NoCredential says why the endpoint has none, should the Gateway ask for one.
	NoCredential error
}

// Find is [Local] with what the user named. An address that is not the installation's own is
// [ErrRemote], and is never dialled. A URL gets only a credential that was named with it.
func Find(inst *openclaw.Installation, named Named) (Found, error) {
	own, err := locate(inst)
	if err != nil {
		return Found{}, err
	}
	if named.URL != "" && !own.isAt(named.URL) || named.Port != 0 && named.Port != own.Port {
		return Found{}, failure(ErrRemote,
			"the Gateway that was named is not this state directory's, which is at %s, and remit cannot "+
				"judge another Gateway's paths by this machine's: run remit where that one runs, on its state directory", own)
	}
	// A Gateway that runs with no config is known only by its lock. Whatever else holds the default port is another's.
	_, locked := inst.State.LockOwner()
	if !inst.Config.Found && !locked && !named.Given() && inst.Config.Getenv("OPENCLAW_GATEWAY_PORT") == "" {
		return Found{}, failure(ErrNotRunning, "%s has no config and no running Gateway", inst.State.Dir)
	}
	local, err := Local(inst)
	if err != nil && !errors.Is(err, ErrAuth) {
		return Found{}, err
	}
	found := Found{Endpoint: own, NoCredential: err}
	switch {
	case named.Token != "" || named.Password != "":
		found.Token, found.Password, found.NoCredential = named.Token, named.Password, nil
	case named.URL != "":
		found.NoCredential = failure(
			ErrAuth,
			"the stored credential is never sent to a Gateway that is named by its URL: "+
				"give --token or --password, or name no URL",
		)
	default:
		found.Token, found.Password = local.Token, local.Password
	}
	found.Proven = err == nil && found.Token == local.Token && found.Password == local.Password
	return found, nil
}

// isAt reports whether a URL names this endpoint and nothing more.
func (e Endpoint) isAt(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.User == nil && (u.Path == "" || u.Path == "/") && u.Port() == strconv.Itoa(e.Port) &&
		(u.Hostname() == "127.0.0.1" || u.Hostname() == "localhost") &&
		(u.Scheme == "ws" && e.Certificate == nil || u.Scheme == "wss" && e.Certificate != nil)
}
