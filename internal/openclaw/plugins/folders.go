package plugins

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/configdoc"
	"github.com/remit/remit/internal/openclaw/ident"
)

// Manifest is the file in which a plugin declares itself.
const Manifest = "openclaw.plugin.json"

// MaxManifestBytes limits what is read of a file in which a plugin or a hook declares itself.
const MaxManifestBytes = 1 << 20

// ReadManifest fails only if a plugin's folder has no manifest that can be read.
func ReadManifest(folder string) (*configdoc.Node, error) {
	return configdoc.ReadForeign(filepath.Join(folder, Manifest), MaxManifestBytes)
}

// Folders lists where a plugin may have its manifest. A load path is a plugin, its entry
// file, or a folder of plugins.
func (s *Set) Folders() (folders []string) {
	addInside := func(parent string) {
		for _, name := range lenient.NamesIn(parent) {
			folders = append(folders, filepath.Join(parent, name))
		}
	}
	addInside(s.state.Path("extensions"))
	for _, written := range s.doc.Get("plugins", "load", "paths").Texts() {
		path := s.state.Resolve(written)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			path = filepath.Dir(path)
		} else if _, err := os.Stat(filepath.Join(path, Manifest)); err != nil {
			addInside(path)
		}
		folders = append(folders, path)
	}
	return folders
}

// readModelProviders gives the model providers that the installed plugins declare.
func (s *Set) readModelProviders() map[string]bool {
	providers := map[string]bool{}
	for _, folder := range s.Folders() {
		manifest, _ := ReadManifest(folder) // a plugin without one declares none
		catalog := manifest.Get("modelCatalog")
		ids := slices.Concat(
			manifest.Get("providers").Texts(), catalog.Get("providers").Keys(), catalog.Get("aliases").Keys(),
		)
		for _, id := range ids {
			providers[ident.Fold(id)] = true
		}
	}
	return providers
}
