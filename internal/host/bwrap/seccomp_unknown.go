//go:build linux && !amd64 && !arm64

package bwrap

// There is no filter for this processor, and so no sandbox.
const nativeABI = 0

var modeArguments map[uint32]uint32
