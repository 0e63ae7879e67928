# METADATA
# description: What the gate and the audit have in common.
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

# The folders above a canonical path.
ancestors(path) := {substring(path, 0, max([end, 1])) | some end in indexof_n(path, "/")}

# The items in their order, each once.
unique(items) := items if {
	count({item | some item in items}) == count(items)
} else := [item |
	first := object.union_n(array.reverse([{item: index} | some index, item in items]))
	some index, item in items
	first[item] == index
]

# A reason, built from the metadata of the rule that gives it.
reason(rule, message) := curable(rule, message, [])

curable(rule, message, settings) := {
	"step": rule.custom.step,
	"rule": rule.title,
	"ruleId": rule.custom.id,
	"code": rule.custom.code,
	"message": message,
	"fix": with_commands(rule.custom.fix),
	"set": settings,
}

# The change to one key of a config block. An empty block is one that cannot be written.
setting(block, key, value) := [{"path": array.concat(block, key), "value": value} | block != []]

ordered(reasons) := [object.remove(pair[1], ["step"]) |
	some pair in sort([[found.step, found] | some found in reasons])
]

listed(items) := concat(", ", items)
