package gateway

import (
	"cmp"
	"errors"
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"

	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// settings reads the gateway block of a config.
type settings struct {
	*config.Config
	state statedir.State
}

// listener is how an installation's own Gateway listens. Whatever gateway.bind says, that
// includes 127.0.0.1.
type listener struct {
	Remote   bool // gateway.mode is "remote": the installation is a client of a Gateway elsewhere
	Port     int
	CertFile string // empty unless TLS is on
}

const defaultPort = 18789

// listener prefers the port of a Gateway that is running to the configured one.
func (c settings) listener() (listener, error) {
	var block struct {
		Mode string `json:"mode"`
		Port int    `json:"port"`
		TLS  struct {
			Enabled  bool   `json:"enabled"`
			CertPath string `json:"certPath"`
		} `json:"tls"`
	}
	if err := c.Decode(&block, "gateway"); err != nil {
		return listener{}, err
	}
	if block.Port != validPort(block.Port) {
		return listener{}, errors.New("gateway.port is not between 1 and 65535")
	}
	gateway := listener{
		Remote: block.Mode == "remote",
		Port: cmp.Or(
			c.state.GatewayPort(), portIn(c.Getenv("OPENCLAW_GATEWAY_PORT")), block.Port, profilePort(c.state.Profile),
		),
	}
	if block.TLS.Enabled {
		gateway.CertFile = c.state.Resolve(cmp.Or(
			strings.TrimSpace(block.TLS.CertPath), c.state.Path("gateway/tls/gateway-cert.pem"),
		))
	}
	return gateway, nil
}

// portIn reads a port as Compose files spell it, alone or after a host, which is ignored. It is 0 if there is none.
func portIn(text string) int {
	match := regexp.MustCompile(`^(?:\[[^\]]+\]:|[^:]+:)?(\d+)$`).FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return 0
	}
	port, _ := strconv.Atoi(match[1])
	return validPort(port)
}

func validPort(port int) int {
	if port < 0 || port > 65535 {
		return 0
	}
	return port
}

// profilePort is the default port, which a named profile derives from its name.
func profilePort(profile string) int {
	if profile == "" {
		return defaultPort
	}
	hash := fnv.New32a()
	hash.Write([]byte(profile))
	return 20000 + int(hash.Sum32()%40000)
}
