package remit.access

import data.remit.lib

# Whether a session's paths let it read a path, or write it.
holds(paths, path, write) if {
	some given in paths
	lib.within(given.path, path)
	permits(given.writable, write)
}
