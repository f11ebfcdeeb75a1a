"""The sizes of the capacity record in the repository IBM/in-memory-factorizer, with `method="pooled"` on all
cores, so that no exact solver runs. That method searches in superposition, an iteration at a time, but is not
a resonator: it keeps no estimate from one pool to the next. An iteration is as many comparisons with a
codeword or a pool as there are codewords, as in the record. Opening the pools that stand out is not counted,
and nor are the record's projections. Iterations are the mean over 100 trials, and times are for one problem.
"""

from collections.abc import Iterator

from benchmarks.decoder_problems import plant, random_books
from benchmarks.harness import Row, seconds
from episodica.report.published import published_table
from episodica.resonator import factorize


def attempt(factors: int, size: int, dimension: int, flips: float, record: int) -> Row:
    trials, results = plant(random_books("bipolar", [size] * factors, dimension), 100, flips=flips), []
    factorize(trials.vectors[0], trials.books, method="pooled", budget=1)  # compiles
    taken = seconds(lambda: results.append(factorize(*trials[:2], method="pooled", budget=10 * record)), 1)
    (found,) = results
    success = (found.solved & (found.indices == trials.truth).all(axis=2)).mean()
    iterations = found.iterations.mean()
    noise = f"{flips:.0%} of signs flipped" if flips else "no noise"
    return Row(
        f"F={factors}, D={dimension}, M={size**factors:.1e}, {noise}",
        f"{success:.0%} solved, {iterations:,.0f} iterations, {taken / len(trials.vectors):.2g} s",
        f"published, without noise: {record:,} iterations",
        "99% solved, in fewer iterations",
        success >= 0.99 and iterations < record,
    )


def measure() -> Iterator[Row]:
    for row in published_table("iterative_record").itertuples():
        for flips in 0, 0.1:
            yield attempt(row.factors, row.size, row.dimension, flips, row.iterations)
