"""Questions about a policy as a whole."""
