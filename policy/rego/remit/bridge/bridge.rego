# METADATA
# title: File tools in a sandbox
# description: What the walls cannot tell the file tools of a confined session.
package remit.bridge

import data.remit.access

default host_runs := false

# METADATA
# description: The host would run or obey a file with this path, which has no link in it.
# entrypoint: true
host_runs if access.git_runs(input.path, [])
