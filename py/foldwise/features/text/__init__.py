"""Text as n-grams: of words, of their characters and of their shapes."""
