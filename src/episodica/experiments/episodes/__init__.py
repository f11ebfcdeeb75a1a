"""The part of the report on episodes: associations, the comparison between groups, and their controls."""
