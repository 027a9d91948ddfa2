"""Fault sweeps; docs/faults.md says how they work."""
