# METADATA
# description: >-
#   Path patterns. A bundle is the same on every machine, so its patterns are relative to anchors,
#   and only the input says where the workspace and home are.
package handrail.paths

matches(rule, path) if like(rule.regex, below(rule.anchor, path))

like(pattern, text) := regex.match(concat("", ["(?i)", pattern]), text) if {
	input.ignore_case
} else := regex.match(pattern, text)

# METADATA
# description: The part of a path that lies below an anchor. Undefined if the path is elsewhere.
below(anchor, path) := _relative(path, _directory(anchor)) if {
	anchor in {".", "~", "/"}
} else := _relative(path, input.workspace) if {
	anchor == "**"
	inside(path)
} else := _relative(path, _directory(anchor)) if {
	not inside(path)
}

inside(path) if within(path, input.workspace)

within(path, directory) if startswith(_enclosed(path), _enclosed(directory))

# METADATA
# description: Whether all that a path rule matches lies outside the workspace.
# scope: document
only_outside(rule) if startswith(rule.anchor, "..")

only_outside(rule) if {
	stem := _stem(rule)
	not within(input.workspace, stem)
	not inside(stem)
}

# METADATA
# description: >-
#   Narrowness between anchors, for two rules that match one path. `DIR/**` is wider than a pattern
#   whose fixed leading directory lies in DIR, and so is a `**` pattern that matches that directory.
# scope: document
encloses(wide, narrow) if {
	wide.tree
	wide.anchor != narrow.anchor
	within(_stem(narrow), _stem(wide))
	not _same_tree(wide, narrow)
}

encloses(wide, narrow) if {
	wide.anchor == "**"
	only_outside(narrow)
	like(wide.regex, _stem(narrow))
}

# METADATA
# description: >-
#   The compiler proves that `**/dev/**` contains `/home/dev/**`. In a workspace under /home/dev it
#   does not, because folders above the workspace do not count.
leans_on_ancestors(wide, narrow) if {
	wide.anchor == "**"
	narrow.anchor in {"~", "/"}
	not only_outside(narrow)
	like(wide.regex, input.workspace)
	not like(wide.regex, "")
}

_same_tree(wide, narrow) if {
	narrow.tree
	within(_stem(wide), _stem(narrow))
}

_stem(rule) := concat("", [trim_suffix(_directory(rule.anchor), "/"), rule.stem])

_directory(anchor) := input.workspace if {
	anchor == "."
} else := input.home if {
	anchor == "~"
} else := "/" if {
	anchor in {"/", "**", "../**"}
} else := concat("/", array.slice(names, 0, count(names) - count(split(anchor, "/")))) if {
	names := split(input.workspace, "/")
}

_relative(path, directory) := substring(trim_suffix(path, "/"), count(trim_suffix(directory, "/")), -1) if {
	within(path, directory)
}

_enclosed(path) := lower(concat("", [trim_suffix(path, "/"), "/"])) if {
	input.ignore_case
} else := concat("", [trim_suffix(path, "/"), "/"])
