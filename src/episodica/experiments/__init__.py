"""The experiments, with a folder for each part of the report.

A part's folder holds its stages, figures.py, claims.py with claims.yaml, settings.py, and the report's text
in part.yaml. Its rules are in the file of its name in workflow/rules/. docs/extending.md shows how to add
one.
"""
