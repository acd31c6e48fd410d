"""The sentence encoder, all-MiniLM-L6-v2: from texts to vectors that are close where the meanings are."""
