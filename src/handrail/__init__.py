"""Policy as code for AI coding agents."""
