"""The real OPA: finding or fetching it, running it, and asking it for verdicts."""
