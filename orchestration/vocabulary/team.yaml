# Your changes to the built-in vocabulary.
version: 1
