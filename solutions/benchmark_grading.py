"""Time the runner: ./run_tests.sh run solutions/benchmark_grading.py --help"""

from exercises._kata.authoring.benchmark import main

if __name__ == "__main__":
    main()
