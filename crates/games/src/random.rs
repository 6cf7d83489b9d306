//! Seeded random numbers that are the same in every release.

/// SplitMix64. Stored transcripts name generated inputs, so this stream and the way we draw
/// from it must never change, which no library promises for its ranges and shuffles.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The stream for a seed and a label, such as a case's name. Each pair has its own stream, so
    /// cases can be made in any order.
    pub fn new(seed: u64, label: &str) -> Self {
        let mut random = Self(seed);
        for byte in label.bytes() {
            random.0 = random.next() ^ u64::from(byte);
        }
        random
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A number from `least` to `most`, both included.
    pub fn between(&mut self, least: u64, most: u64) -> u64 {
        let width = u128::from(most - least) + 1;
        least + ((u128::from(self.next()) * width) >> 64) as u64
    }

    /// An index into `length` items, of which there must be at least one.
    pub fn index(&mut self, length: usize) -> usize {
        self.between(0, length as u64 - 1) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
