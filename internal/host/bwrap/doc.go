// Package bwrap runs a command in a bubblewrap sandbox. [Lay] turns walls into mounts, [Layout.Reserve] readies the
// disk for them, [Start] makes the sandbox, and [Sandbox.Run] gives it its one command. [Probe] tells whether this
// machine can do that at all.
package bwrap
