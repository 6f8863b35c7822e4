//! The hash keys by which a search recognises positions.

/// A 128-bit digest of a position, made of two independently mixed halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) [u64; 2]);

impl Key {
    pub(crate) const START: Key = Key([0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344]);

    /// Folds a word in. For a given word each half changes one to one, so keys that differ
    /// stay different.
    #[inline]
    pub(crate) fn with(self, word: u64) -> Key {
        let [one, other] = self.0;
        Key([
            scramble(one ^ word, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb),
            scramble(other.wrapping_add(word), 0xff51_afd7_ed55_8ccd, 0xc4ce_b9fe_1a85_ec53),
        ])
    }
}

#[inline]
fn scramble(mut word: u64, first: u64, second: u64) -> u64 {
    word = (word ^ word >> 32).wrapping_mul(first);
    word = (word ^ word >> 29).wrapping_mul(second);
    word ^ word >> 32
}
