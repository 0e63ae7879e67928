//go:build !linux && !darwin

package folder

import "os"

func volumeKindOf(*os.File) volumeKind { return shared }
