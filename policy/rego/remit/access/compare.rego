# Whether one holder reaches more than another. Each side is a set of flattened paths, and may have thousands, so
# paths are looked up and not compared.
package remit.access

# What a side has can change only where one of its paths begins or one of its exceptions does. So if the outer side
# lacks anything, it lacks one of the inner side's paths, or one of its own exceptions.
reaches_no_more(inner, outer) if {
	count(inner) > 0
	inner_index := by_path(inner)
	outer_index := by_path(outer)
	every path in object.keys(inner_index) | {path | some given in outer; some path in given.except} {
		folders := folders_over(path) | {path}
		level(inner_index, folders) <= level(outer_index, folders)
	}
}

reaches_no_more(inner, _) if count(inner) == 0

by_path(held) := object.union_n([{given.path: {index: entry}} |
	some index, given in [given | some given in held]
	entry := {"level": level_of(given.writable), "except": {path | some path in given.except}}
])

level_of(false) := 1

level_of(true) := 2

# How much a side has of a path, which is given with the folders above it. With 0 it has nothing.
level(index, folders) := max({0} | {entry.level |
	some folder in folders
	some entry in index[folder]
	entry.except & folders == set()
})
