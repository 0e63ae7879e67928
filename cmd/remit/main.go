// Command remit gates, migrates and reviews the Workboard of an OpenClaw installation.
package main

import "github.com/remit/remit/internal/cli"

func main() { cli.Main() }
