package plugin

import (
	"embed"
	"io/fs"
)

//go:embed files/package.json files/openclaw.plugin.json files/index.js
var embedded embed.FS

// Files holds the plugin's files, at its root. fs.Sub fails only on a malformed name.
var Files, _ = fs.Sub(embedded, "files")
