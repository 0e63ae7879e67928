# METADATA
# description: What the gate's rules have in common.
package remit.lib

# Whether a path is a folder or lies inside it, by whole segments.
within(folder, path) if {
	folder != ""
	startswith(concat("", [path, "/"]), concat("", [trim_suffix(folder, "/"), "/"]))
}

within_any(folders, path) if {
	some folder in folders
	within(folder, path)
}

overlap(a, b) if within(a, b)

overlap(a, b) if within(b, a)

# The items in their order, each once.
unique(items) := [item |
	some index, item in items
	not item in array.slice(items, 0, index)
]

# A reason, built from the metadata of the rule that gives it.
reason(rule, message) := curable(rule, message, [])

curable(rule, message, settings) := {
	"step": rule.custom.step,
	"rule": rule.title,
	"code": rule.custom.code,
	"message": message,
	"fix": rule.custom.fix,
	"set": settings,
}

# The change to one key of a config block. An empty block is one that cannot be written.
setting(block, key, value) := [{"path": array.concat(block, key), "value": value} | block != []]

ordered(reasons) := [object.remove(pair[1], ["step"]) |
	some pair in sort([[found.step, found] | some found in reasons])
]

listed(items) := concat(", ", items)

# Only * is special in an entry of a tool list.
matches(entry, name) if glob.match(regex.replace(entry, `([?\\\[\]{}])`, `\$1`), null, name)

matches_any(entries, name) if {
	name in entries
} else if {
	some entry in entries
	contains(entry, "*")
	matches(entry, name)
}
