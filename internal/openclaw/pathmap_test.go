package openclaw

import (
	"path/filepath"
	"runtime"
	"testing"
)

func TestTheStoredPathMapOutlastsAFaultInTheConfig(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a Gateway's container has the paths of Linux")
	}
	const config = `{novel: 1, plugins: {entries: {remit: {config: {pathMap: ["/srv=$ROOT"]}}}}}`
	root, in := tree{configFile: config}.open(t, "")
	pathMap, err := in.PathMap(nil)
	succeed(t, err)
	if got := pathMap.ToEngine(filepath.Join(root, "a")); in.ConfigErr == nil || got != "/srv/a" {
		t.Errorf("got %s, with %v", got, in.ConfigErr)
	}
}
