//! Stage 3 exactly as the rules state it.

/// The step at which the seeker wins: `egg` lies between a smaller and a larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triple {
    /// The egg to its left.
    pub left: usize,
    /// The egg whose step it is.
    pub egg: usize,
    /// The egg to its right.
    pub right: usize,
}

/// Runs stage 3 on a full ring, whose entry `i` is the egg in basket `i + 1`.
/// `None` means that every step passed and the adjuster wins.
pub fn first_triple(ring: &[usize]) -> Option<Triple> {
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
            return Some(Triple { left, egg, right });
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
