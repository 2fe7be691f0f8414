"""Which words are alike: by their vectors, their spelling and their neighbours."""
