package input

import "github.com/remit/remit/internal/openclaw/release"

// Tool is a tool, with what it can get at.
type Tool = release.Tool
