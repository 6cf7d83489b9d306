//! The numbers at which programs tend to change what they do: where a machine word, a block or
//! a page ends, and where a number gains a digit.

/// The usual sizes of words, blocks, pages and arrays, smallest first.
pub(crate) const EDGES: [usize; 16] =
    [10, 16, 32, 64, 100, 128, 200, 256, 500, 512, 1000, 1024, 2048, 4096, 5000, 8192];

/// How round a number is, in binary or in decimal. 64 and 100 both score 6, and 1,000 scores 9.
pub(crate) fn roundness(number: usize) -> usize {
    let decimal_zeros = (1..=4).take_while(|&zeros| number.is_multiple_of(10usize.pow(zeros))).count();
    (number.trailing_zeros() as usize).max(3 * decimal_zeros)
}

/// The distance between two places, the short way round a ring of `n`.
pub(crate) fn ring_distance(one: usize, other: usize, n: usize) -> usize {
    one.abs_diff(other).min(n - one.abs_diff(other))
}
