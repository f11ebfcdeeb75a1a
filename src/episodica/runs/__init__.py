"""Runs of the workflow: the config, cache keys, jobs, the manifest and the run's folder.

Rules are written with `plan`, and `job` runs one of them. docs/architecture.md explains how keys work.
"""
