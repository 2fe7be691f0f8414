"""Rules that fit a few examples exactly, ranked by what they find in the corpus."""
