"""The readers of git's subcommands."""
