"""Path, host, tool and command patterns: what each matches, and which contains which."""
