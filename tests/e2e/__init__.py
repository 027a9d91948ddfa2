"""Tests of the two real programs, on the simulated PC."""
