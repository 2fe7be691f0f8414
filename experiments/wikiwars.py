"""Time expressions in WikiWars: train on articles 01-16, and test on 17-22."""

from experiments.union import main

if __name__ == "__main__":
    main("wikiwars", "time", __doc__)
