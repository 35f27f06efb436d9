# Words are matched as one text, with a NUL before each, so no word may hold one.
package handrail.commands

import data.handrail.anchors
import data.handrail.vocabulary

# METADATA
# description: >-
#   A command with its spellings as `texts`, each of its programs with the operands as `calls`, and
#   all its `words` as one text. Undefined if it is malformed.
view(effect) := object.union(effect, {
	"texts": [concat("\u0000", array.concat([""], spelling)) | some spelling in effect.spellings],
	"calls": [concat("", ["\u0000=", program, operands]) | some program in effect.programs],
	"words": words,
}) if {
	spelled := [concat(" ", spelling) | some spelling in effect.spellings; spelling[0]]
	count(spelled) == count(effect.spellings)
	effect.programs[0]
	words := concat(" ", array.concat(
		array.concat(spelled, effect.programs),
		array.concat(effect.operands, effect.options),
	))
	regex.match(`^[^\x00]*$`, words)
	operands := concat("\u0000", array.concat([""], effect.operands))
	regex.match(`^(\x00[=?][^\x00]*)*$`, operands)
	anchors.normalised(object.get(effect, "cwd", "/"))
	[class | some class in object.filter(effect, {"classes", "possible_classes"})[_]; not vocabulary.classes[class]] == []
	[item |
		some item in object.filter(effect, {"dressing", "unknown_options", "switched_off"})[_]
		not is_string(item)
	] == []
}
