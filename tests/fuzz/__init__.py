"""Fuzz targets for every parser, and their inputs."""
