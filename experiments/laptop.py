"""Product aspects in LaptopReview, with this project's rules and not the benchmark's."""

from experiments.union import main

if __name__ == "__main__":
    main("laptopreview-weak", "laptop", __doc__)
