//! Adding up the counts of equal pairings, for one pattern at a time. Nearly all time is spent here.

use super::pairing::{self, NARROW, Relabelling};
use super::pattern::Pattern;
use super::store::{Bucket, PADDING, Place};

/// The words of a pairing with more than [`NARROW`] ends.
const WIDE: usize = Pattern::SLOTS / 8;

/// The states so far of one pattern, in the order in which they came, and a hash index of them.
#[derive(Default)]
pub(super) struct Table {
    /// `base` plus a position. Anything less is left from earlier patterns and counts as free, so
    /// the index is hardly ever cleared.
    index: Vec<u32>,
    base: u32,
    index_bits: u32,
    pairings: Vec<u64>,
    counts: Vec<u64>,
    /// The words of each pairing and of each count.
    words: usize,
    limbs: usize,
    len: usize,
    /// Whether the pattern has a single source, whose states all stay apart.
    is_copy: bool,
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*bytes[at..].first_chunk().expect("a bucket is padded"))
}

/// Keeps the first so many bytes of a word.
fn mask(bytes: usize) -> u64 {
    !u64::MAX.unbounded_shl(8 * bytes as u32)
}

fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
}

impl Table {
    /// Makes room for whatever `sources` may bring to `pattern`.
    #[inline]
    pub fn begin<'a>(
        &mut self,
        pattern: Pattern,
        sources: impl Iterator<Item = &'a Bucket>,
        is_copy: bool,
    ) {
        let (mut incoming, mut count_bytes, mut ends) = (0, 0, pattern.ends().len());
        for source in sources {
            incoming += source.states as usize;
            count_bytes = count_bytes.max(usize::from(source.count_bytes));
            ends = ends.max(source.pattern.ends().len());
        }
        // A sum of n counts is at most log n bits longer than the longest, so it cannot overflow.
        self.limbs = (8 * count_bytes + incoming.next_power_of_two().ilog2() as usize).div_ceil(64);
        self.words = if ends <= NARROW { 1 } else { WIDE };
        let pairings = (1..pattern.ends().len()).step_by(2).fold(1, usize::saturating_mul);
        let most = incoming.min(pairings) + 1;
        assert!(most < 1 << 30, "a pattern has too many states to index");
        // A collision is a mispredicted branch, so a small index is kept very empty.
        self.index_bits = most.next_power_of_two().ilog2() + if most < 1 << 14 { 3 } else { 2 };
        at_least(&mut self.index, if is_copy { 0 } else { 1 << self.index_bits });
        at_least(&mut self.pairings, most * self.words);
        at_least(&mut self.counts, most * self.limbs);
        self.base += self.len as u32 + 1;
        if self.base >= 1 << 31 {
            self.index.fill(0);
            self.base = 1;
        }
        (self.len, self.is_copy) = (0, is_copy);
    }

    /// Adds the `states` of a source, as the move changes them.
    pub fn pull(
        &mut self,
        source: &Bucket,
        states: &[u8],
        relabelling: &Relabelling,
        may_shuffle: bool,
    ) {
        #[cfg(target_arch = "x86_64")]
        if may_shuffle && self.words == 1 && is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has the one feature that the function asks for.
            #[allow(unsafe_code, reason = "shuffles make a count several times as fast")]
            return unsafe { self.pull_by_shuffles(source, states, relabelling) };
        }
        let _ = may_shuffle;
        match self.words {
            1 => self.add::<1, false>(source, states, |state| relabelling.apply(state)),
            _ => self.add::<WIDE, false>(source, states, |state| relabelling.apply(state)),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "ssse3")]
    fn pull_by_shuffles(&mut self, source: &Bucket, states: &[u8], relabelling: &Relabelling) {
        let shuffle = relabelling.shuffler();
        match self.limbs {
            1 => self.add::<1, true>(source, states, |state| shuffle(word(state, 0))),
            _ => self.add::<1, false>(source, states, |state| shuffle(word(state, 0))),
        }
    }

    #[inline(always)]
    fn add<const WORDS: usize, const ONE_LIMB: bool>(
        &mut self,
        source: &Bucket,
        mut states: &[u8],
        relabel: impl Fn(&[u8]) -> Option<[u64; WORDS]>,
    ) {
        let (stride, count_at, count_bytes) =
            (source.stride(), source.pairing_bytes(), usize::from(source.count_bytes));
        let top_limb = if ONE_LIMB { 0 } else { (count_bytes - 1) / 8 };
        let (limbs, top_mask) =
            (if ONE_LIMB { 1 } else { self.limbs }, mask(count_bytes - 8 * top_limb));
        let (pairings, counts) = (self.pairings.as_chunks_mut::<WORDS>().0, &mut self.counts[..]);
        let (index, base, bits, mut len) =
            (&mut self.index[..], self.base, self.index_bits, self.len);
        for _ in 0..source.states {
            let state = states;
            states = &states[stride..];
            let Some(pairing) = relabel(state) else { continue };
            // Written as if it were new, so that old and new take the same path with no branch.
            pairings[len] = pairing;
            counts[len * limbs..][..limbs].fill(0);
            let mut position = len;
            if !self.is_copy {
                let mix = |hash: u64, word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let mut at = (pairing.iter().fold(0, mix) >> (64 - bits)) as usize;
                loop {
                    position = len.min(index[at].wrapping_sub(base) as usize);
                    if pairings[position] == pairing {
                        break;
                    }
                    at = (at + 1) & ((1 << bits) - 1);
                }
                index[at] = base + position as u32;
            }
            len += usize::from(position == len);

            let mut carry = 0;
            for (limb, sum) in counts[position * limbs..][..limbs].iter_mut().enumerate() {
                let term = match limb.cmp(&top_limb) {
                    std::cmp::Ordering::Less => word(state, count_at + 8 * limb),
                    std::cmp::Ordering::Equal => word(state, count_at + 8 * limb) & top_mask,
                    std::cmp::Ordering::Greater => 0,
                };
                let total = u128::from(*sum) + u128::from(term) + carry;
                (*sum, carry) = (total as u64, total >> 64);
            }
            debug_assert_eq!(carry, 0);
        }
        self.len = len;
    }

    /// The states in their stored form. `None` if there are none.
    pub fn finish(&self, pattern: Pattern) -> Option<Bucket> {
        let (limbs, counts) = (self.limbs, &self.counts[..self.len * self.limbs]);
        let bytes_up_to = |limb: usize| {
            let bits = counts.iter().skip(limb).step_by(limbs).fold(0, |all, word| all | word);
            Some(8 * limb + bits.checked_ilog2()? as usize / 8 + 1)
        };
        let count_bytes = (0..limbs).rev().find_map(bytes_up_to)?;
        let pairing_bytes = pairing::bytes(pattern.ends().len());
        let stride = pairing_bytes + count_bytes;
        let mut bytes = vec![0; self.len * stride + PADDING].into_boxed_slice();
        // Each word overwrites the unused top of the one before.
        let mut put = |at: usize, word: u64| bytes[at..][..8].copy_from_slice(&word.to_le_bytes());
        if self.words == 1 && limbs == 1 {
            for (state, (&pairing, &count)) in self.pairings.iter().zip(counts).enumerate() {
                put(state * stride, pairing);
                put(state * stride + pairing_bytes, count);
            }
        } else {
            let states = self.pairings.chunks(self.words).zip(counts.chunks(limbs)).enumerate();
            for (state, (pairing, count)) in states {
                for (offset, length, words) in
                    [(0, pairing_bytes, pairing), (pairing_bytes, count_bytes, count)]
                {
                    let starts = (0..length).step_by(8).map(|byte| state * stride + offset + byte);
                    starts.zip(words).for_each(|(at, &word)| put(at, word));
                }
            }
        }
        let (states, count_bytes) = (self.len as u32, count_bytes as u16);
        Some(Bucket { pattern, states, count_bytes, place: Place::Memory(bytes) })
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    #[test]
    fn the_largest_counts_of_every_width_add_up_exactly() {
        let empty = Pattern::default();
        for (bytes, sources) in (1..=33).flat_map(|bytes| [1, 2, 256, 257].map(|it| (bytes, it))) {
            let states = vec![0xff; bytes + PADDING];
            let source = Bucket {
                pattern: empty,
                states: 1,
                count_bytes: bytes as u16,
                place: Place::Disk(0),
            };
            for may_shuffle in [false, true] {
                let mut table =
                    Table { base: (1 << 31) - 2 + u32::from(may_shuffle), ..Table::default() };
                table.begin(empty, std::iter::repeat_n(&source, sources), false);
                for _ in 0..sources {
                    table.pull(
                        &source,
                        &states,
                        &Relabelling::new(empty, empty, None),
                        may_shuffle,
                    );
                }
                let Some(Bucket { place: Place::Memory(sum), states: 1, .. }) = table.finish(empty)
                else {
                    panic!("not one state");
                };
                assert_eq!(
                    BigUint::from_bytes_le(&sum),
                    BigUint::from_bytes_le(&states[..bytes]) * sources
                );
            }
        }
    }
}
