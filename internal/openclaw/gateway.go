package openclaw

import (
	"cmp"
	"errors"
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"
)

// Gateway is how an installation's own Gateway listens. Whatever gateway.bind says, that
// includes 127.0.0.1.
type Gateway struct {
	Remote   bool // gateway.mode is "remote": the installation is a client of a Gateway elsewhere
	Port     int
	CertFile string // empty unless TLS is on
}

const defaultGatewayPort = 18789

// Gateway returns the Gateway's settings. The port of one that is running wins over the configured one.
func (c *Config) Gateway() (Gateway, error) {
	var block struct {
		Mode string `json:"mode"`
		Port int    `json:"port"`
		TLS  struct {
			Enabled  bool   `json:"enabled"`
			CertPath string `json:"certPath"`
		} `json:"tls"`
	}
	if err := c.Decode(&block, "gateway"); err != nil {
		return Gateway{}, err
	}
	if block.Port != validPort(block.Port) {
		return Gateway{}, errors.New("gateway.port is not between 1 and 65535")
	}
	gateway := Gateway{
		Remote: block.Mode == "remote",
		Port: cmp.Or(
			c.state.lockedPort(), portIn(c.Getenv("OPENCLAW_GATEWAY_PORT")), block.Port, profilePort(c.state.Profile),
		),
	}
	if block.TLS.Enabled {
		gateway.CertFile = c.state.Resolve(cmp.Or(
			strings.TrimSpace(block.TLS.CertPath), c.state.Path("gateway/tls/gateway-cert.pem"),
		))
	}
	return gateway, nil
}

// lockedPort is the port that a live Gateway wrote into its lock file, or 0.
func (s State) lockedPort() int {
	for _, path := range s.lockFiles() {
		var lock struct {
			LockOwner
			Port int `json:"port"`
		}
		if ReadLock(path, &lock) && validPort(lock.Port) != 0 &&
			cmp.Or(lock.Role, "gateway") == "gateway" && lock.PID > 0 && lock.alive() {
			return lock.Port
		}
	}
	return 0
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
		return defaultGatewayPort
	}
	hash := fnv.New32a()
	hash.Write([]byte(profile))
	return 20000 + int(hash.Sum32()%40000)
}
