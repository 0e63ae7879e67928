package container

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/config"
)

const secretEnvEpoch = "explicit-config-env-v1"

var secretEnvSuffixes = []string{"API_KEY", "TOKEN", "PASSWORD", "PRIVATE_KEY", "SECRET", "_ADMIN_KEY"}

// hashInput is what OpenClaw hashes. It holds environment values, so it must never be shown.
type hashInput struct {
	AgentWorkspaceDir  string        `json:"agentWorkspaceDir"`
	WorkspaceDir       string        `json:"workspaceDir"`
	WorkspaceAccess    string        `json:"workspaceAccess"`
	CreateArgsEpoch    string        `json:"createArgsEpoch,omitzero"`
	MountFormatVersion int           `json:"mountFormatVersion"`
	Docker             config.Docker `json:"docker"`
	EnvPolicyEpoch     string        `json:"dockerEnvPolicyEpoch,omitzero"`
	ManagedMounts      []string      `json:"managedMounts,omitzero"`
	SkillMounts        []string      `json:"readOnlyWorkspaceSkillMounts,omitzero"`
}

// ConfigHash computes the hash with which OpenClaw labels the container. It is empty only for
// settings that JSON cannot hold, such as an infinite limit, which no valid config has.
func (e Expected) ConfigHash() string {
	text, err := e.hashText()
	if err != nil {
		return ""
	}
	if !e.plan.onPodman() {
		return digest(text)
	}
	user, tmpfs := "keep-id", "configured"
	if e.User() != "" {
		user = "configured-user"
	}
	if e.plan.defaultTmpfs() {
		tmpfs = "default"
	}
	return strings.Join([]string{digest(text), e.plan.recipe.PodmanRuntime, user, tmpfs}, ":")
}

func (e Expected) hashText() (string, error) {
	p := e.plan
	input := hashInput{
		AgentWorkspaceDir:  p.spec.Workspace,
		WorkspaceDir:       e.folder,
		WorkspaceAccess:    p.spec.Sandbox.WorkspaceAccess,
		CreateArgsEpoch:    p.recipe.CreateArgsEpoch,
		MountFormatVersion: p.recipe.MountFormatVersion,
		Docker:             p.spec.Sandbox.Docker,
	}
	input.Docker.User = e.user()
	if p.hasSecretEnv() {
		input.EnvPolicyEpoch = secretEnvEpoch
	}
	if p.recipe.ManagedMounts {
		input.ManagedMounts = e.hashed
	} else {
		input.SkillMounts = e.hashed
	}

	data, err := json.Marshal(input, lenient.JSON)
	if err != nil {
		return "", err
	}
	var tree any
	if err := json.Unmarshal(data, &tree, lenient.JSON); err != nil {
		return "", err
	}
	return stringify(tree), nil
}

func (p *Plan) hasSecretEnv() bool {
	for name, value := range p.spec.Sandbox.Docker.Env {
		name = strings.ToUpper(strings.TrimSpace(name))
		secret := slices.Contains(p.recipe.SecretEnvNames, name) ||
			slices.ContainsFunc(secretEnvSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
		// A value with a NUL never reaches the container, whatever its name.
		if secret && !strings.Contains(value, "\x00") {
			return true
		}
	}
	return false
}
