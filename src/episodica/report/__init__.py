"""What all parts of the report share: the tables, the figures' style, the verdicts, and the page itself."""
