# METADATA
# description: >-
#   Where path patterns start. A bundle is the same on every machine, so its patterns are relative to
#   anchors, and only the input says where the workspace and home are.
package handrail.anchors

# METADATA
# description: >-
#   Whether a path is `inside` the workspace, and its part `below` each anchor that needs no search.
#   In the workspace, the folders above it do not count for `**`.
locate(path) := {"path": path, "inside": true, "below": {".": rest, "**": rest}} if {
	rest := _relative(path, input.workspace)
} else := {"path": path, "inside": false, "below": {"**": whole, "../**": whole}} if {
	whole := trim_suffix(path, "/")
}

# METADATA
# description: Whether a path pattern matches a path that has been located.
matches(pattern, location) if like(pattern.regex, below(pattern.anchor, location))

# METADATA
# description: Whether text matches a regular expression, in any case if the file system ignores it.
like(expression, text) := regex.match(concat("", ["(?i)", expression]), text) if {
	input.ignore_case
} else := regex.match(expression, text)

# METADATA
# description: Whether a path is a folder or lies in it.
within(path, folder) if {
	path == folder
} else if {
	startswith(concat("", [path, "/"]), concat("", [trim_suffix(folder, "/"), "/"]))
} else if {
	input.ignore_case
	startswith(lower(concat("", [path, "/"])), lower(concat("", [trim_suffix(folder, "/"), "/"])))
}

# METADATA
# description: Whether a path starts with a slash, and has no empty, `.` or `..` segment.
normalised(path) if regex.match(`^(/|(/(\.{0,2}[^/.\x00]|\.{3})[^/\x00]*)+)$`, path)

# METADATA
# description: The part of a located path that the patterns of an anchor are matched with.
below(anchor, location) := rest if {
	rest := location.below[anchor]
} else := _relative(location.path, folder(anchor)) if {
	anchor in {"~", "/"}
} else := _relative(location.path, folder(anchor)) if {
	location.inside == false
	anchor != "."
}

# METADATA
# description: The folder that an anchor stands for, outside the workspace.
folder(anchor) := input.workspace if {
	anchor == "."
} else := input.home if {
	anchor == "~"
} else := "/" if {
	anchor in {"/", "**", "../**"}
} else := concat("/", array.slice(names, 0, count(names) - count(split(anchor, "/")))) if {
	names := split(input.workspace, "/")
}

_relative(path, directory) := trim_prefix(path, directory) if {
	startswith(path, concat("", [directory, "/"]))
} else := substring(trim_suffix(path, "/"), count(trim_suffix(directory, "/")), -1) if {
	within(path, directory)
}
