"""Fault sweeps; docs/testing.md says how they work."""
