package toolpath

import (
	"os"
	"path/filepath"

	"github.com/remit/remit/internal/hostpath"
)

// OtherNames gives the files at or below the places that are hard links to one of the paths.
func OtherNames(paths, places []string) (names []string, err error) {
	linked := map[hostpath.FileID]bool{}
	for _, name := range paths {
		info, _ := os.Stat(name) // a new file has no other name
		if id, ok := hostpath.HardLinked(name, info); ok {
			linked[id] = true
		}
	}
	for i := 0; i < len(places) && len(linked) > 0 && err == nil; i++ {
		err = hostpath.WalkHardLinks(places[i], hostpath.MaxWalked, func(name string, id hostpath.FileID) {
			if linked[id] {
				names = append(names, filepath.ToSlash(name))
			}
		})
	}
	return names, err
}
