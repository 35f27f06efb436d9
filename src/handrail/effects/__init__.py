"""From an action to its effects. Nothing here runs a command or makes a decision."""
