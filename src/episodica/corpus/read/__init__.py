"""Reading: from a PDF, image, text or Word file to its pages of text. `pages` is the entry point."""
