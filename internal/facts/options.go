package facts

import (
	"fmt"
	"os"

	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// Options describes the dispatch that is being judged.
type Options struct {
	Caller Caller
	// PathMap holds HOST=GATEWAY pairs. With none, those stored with the plugin are used.
	PathMap []string
	// Rules spares reading and compiling the operator's rules again.
	Rules *policy.Evaluator
	// Model is the provider/model of the run, when that is not the agent's own.
	Model string
	// Starting is true inside the Gateway, where OpenClaw has already made the worker's container.
	Starting bool
}

// PathMap reads the pairs given, or else those stored with the plugin. The Gateway's side must
// exist here, since that is where the files behind a verdict are read.
func PathMap(inst *openclaw.Installation, pairs []string) (hostpath.Map, error) {
	if len(pairs) == 0 && inst.Config != nil {
		pairs = inst.Config.GatePlugin().PathMap
	}
	pathMap, err := hostpath.ParseMap(pairs)
	if err != nil {
		return nil, err
	}
	for _, folder := range pathMap.GatewayFolders() {
		if _, err := os.Stat(folder); err != nil {
			return nil, fmt.Errorf("the path map names a folder of the Gateway that remit cannot see, so run remit where the Gateway runs: %w", err)
		}
	}
	return pathMap, nil
}
