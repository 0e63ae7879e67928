package openclaw

import (
	"fmt"
	"os"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/plugins"
)

// PathMap reads the HOST=GATEWAY pairs given, or else those stored with the plugin, even in a config
// that has faults. The Gateway's side must exist here, since that is where remit reads the files.
func (in *Installation) PathMap(pairs []string) (hostpath.Map, error) {
	if len(pairs) == 0 {
		pairs = plugins.New(in.document().Root, in.State, in.Release).GatePlugin().PathMap
	}
	pathMap, err := hostpath.ParseMap(pairs)
	if err != nil {
		return nil, err
	}
	for _, folder := range pathMap.GatewayFolders() {
		if _, err := os.Stat(folder); err != nil {
			return nil, fmt.Errorf("the path map names a folder of the Gateway that remit cannot see, "+
				"so run remit where the Gateway runs: %w", err)
		}
	}
	return pathMap, nil
}
