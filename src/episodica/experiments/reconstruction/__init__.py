"""The part of the report that trains the role-formers, and measures how well they rebuild encodings."""
