//! Stage 3 exactly as the rules state it.

/// Runs stage 3 on a full ring, whose entry `i` is the egg in basket `i + 1`.
/// Returns the first egg that lies between a smaller and a larger one, with those on its left and right.
/// `None` means that every step passed and the adjuster wins.
pub fn first_triple(ring: &[usize]) -> Option<[usize; 3]> {
    let n = ring.len();
    let mut ring = ring.to_vec();
    let mut index_of = vec![0; n + 1];
    for (index, &egg) in ring.iter().enumerate() {
        index_of[egg] = index;
    }
    for egg in 1..=n {
        let (before, after) = sides(index_of[egg], n);
        let left = ring[before];
        let right = ring[after];
        if (left < egg) != (right < egg) {
            return Some([left, egg, right]);
        }
        ring.swap(before, after);
        index_of.swap(left, right);
    }
    None
}

/// The indices on either side of `index` in a ring of `n`.
pub(super) fn sides(index: usize, n: usize) -> (usize, usize) {
    let before = if index == 0 { n - 1 } else { index - 1 };
    let after = if index + 1 == n { 0 } else { index + 1 };
    (before, after)
}
