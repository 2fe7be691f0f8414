"""Product aspects in LaptopReview, with this project's rules and not the benchmark's."""

from experiments.union import main

if __name__ == "__main__":
    main("laptopreview-weak", "laptop.yml", __doc__)
