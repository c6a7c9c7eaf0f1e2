//! Bitboards, generic in their word count so that small boards pay for one word only.
//!
//! ```text
//!          word 0             word 1
//! bit     63 ... 2 1 0      63 ...  2  1  0
//! member  63 ... 2 1 0     127 ... 66 65 64
//! ```

use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

/// What a bitboard can hold: a plain index, or a type made by `index_type!`.
pub(crate) trait Member: Copy {
    fn from_bit(bit: usize) -> Self;
    fn bit(self) -> usize;
}

impl Member for usize {
    #[inline]
    fn from_bit(bit: usize) -> Self {
        bit
    }

    #[inline]
    fn bit(self) -> usize {
        self
    }
}

/// A set of `T` with indices below `64 * W`. `a - b` is the difference.
///
/// Everything is inlined always, so that it is compiled with the caller's CPU features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bits<const W: usize, T = usize>([u64; W], PhantomData<T>);

/// A set, word by word. Unlike `array::from_fn`, a plain loop is always inlined.
macro_rules! words {
    (|$index:ident| $word:expr) => {{
        let mut words = [0; W];
        for $index in 0..W {
            words[$index] = $word;
        }
        Self(words, PhantomData)
    }};
}

impl<const W: usize, T: Member> Bits<W, T> {
    pub const EMPTY: Self = Self([0; W], PhantomData);
    pub const FULL: Self = Self([u64::MAX; W], PhantomData);

    #[inline(always)]
    pub fn single(member: T) -> Self {
        let index = member.bit();
        debug_assert!(index < 64 * W);
        words!(|word| u64::from(W == 1 || word == index / 64) << (index % 64))
    }

    /// The first `count` members.
    #[inline(always)]
    pub fn below(count: usize) -> Self {
        words!(|word| !u64::MAX.unbounded_shl(count.saturating_sub(64 * word) as u32))
    }

    #[inline(always)]
    fn word_of(index: usize) -> usize {
        debug_assert!(index < 64 * W);
        if W == 1 { 0 } else { (index / 64).min(W - 1) }
    }

    #[inline(always)]
    pub fn contains(&self, member: T) -> bool {
        let index = member.bit();
        self.0[Self::word_of(index)] >> (index % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, member: T) {
        let index = member.bit();
        self.0[Self::word_of(index)] |= 1 << (index % 64);
    }

    #[inline(always)]
    pub fn insert_if(&mut self, member: T, condition: bool) {
        let index = member.bit();
        self.0[Self::word_of(index)] |= u64::from(condition) << (index % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: T) {
        let index = member.bit();
        self.0[Self::word_of(index)] &= !(1 << (index % 64));
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut any = 0;
        for index in 0..W {
            any |= self.0[index];
        }
        any == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        let mut members = 0;
        for index in 0..W {
            members += self.0[index].count_ones() as usize;
        }
        members
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        if W == 1 { self.0[0] & self.0[0].wrapping_sub(1) != 0 } else { self.len() > 1 }
    }

    #[inline(always)]
    pub fn first(mut self) -> Option<T> {
        self.pop_first()
    }

    // These two loop over the words, since indexing them would keep the set out of registers.
    #[inline(always)]
    pub fn last(self) -> Option<T> {
        for (index, word) in self.0.into_iter().enumerate().rev() {
            if word != 0 {
                return Some(T::from_bit(64 * index + word.ilog2() as usize));
            }
        }
        None
    }

    #[inline(always)]
    pub fn pop_first(&mut self) -> Option<T> {
        for (index, word) in self.0.iter_mut().enumerate() {
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(T::from_bit(64 * index + bit));
            }
        }
        None
    }

    /// The members that pass `test`, which sees them in ascending order.
    #[inline(always)]
    pub fn filter(self, mut test: impl FnMut(T) -> bool) -> Self {
        words!(|index| {
            let mut left = self.0[index];
            let mut kept = 0;
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                let rest = left & (left - 1);
                kept |= if test(T::from_bit(64 * index + bit)) { left ^ rest } else { 0 };
                left = rest;
            }
            kept
        })
    }

    /// `self` if `condition` holds, else nothing, without a branch.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        self & Self([u64::from(condition).wrapping_neg(); W], PhantomData)
    }

    /// Every index plus `by`; what passes the end is dropped.
    #[inline(always)]
    pub fn raised(self, by: usize) -> Self {
        if W == 1 {
            return Self([self.0[0].unbounded_shl(by as u32); W], PhantomData);
        }
        let skip = by / 64;
        let bits = (by % 64) as u32;
        words!(|to| self.word(to.wrapping_sub(skip)) << bits
            | self.word(to.wrapping_sub(skip + 1)) >> 1 >> (63 - bits))
    }

    /// Every index minus `by`; what passes zero is dropped.
    #[inline(always)]
    pub fn lowered(self, by: usize) -> Self {
        if W == 1 {
            return Self([self.0[0].unbounded_shr(by as u32); W], PhantomData);
        }
        let skip = by / 64;
        let bits = (by % 64) as u32;
        words!(|to| self.word(to + skip) >> bits | self.word(to + skip + 1) << 1 << (63 - bits))
    }

    /// Members `64 * index` and up. Past the end there are none.
    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        if index < W { self.0[index] } else { 0 }
    }
}

macro_rules! word_by_word {
    ($Op:ident $op:ident $Assign:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const W: usize, T: Member> $Op for Bits<W, T> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                words!(|index| {
                    let $a = self.0[index];
                    let $b = other.0[index];
                    $word
                })
            }
        }

        impl<const W: usize, T: Member> $Assign for Bits<W, T> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$op(other);
            }
        }
    };
}

word_by_word!(BitAnd bitand BitAndAssign bitand_assign, |a, b| a & b);
word_by_word!(BitOr bitor BitOrAssign bitor_assign, |a, b| a | b);
word_by_word!(BitXor bitxor BitXorAssign bitxor_assign, |a, b| a ^ b);
word_by_word!(Sub sub SubAssign sub_assign, |a, b| a & !b);

impl<const W: usize, T: Member> Default for Bits<W, T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const W: usize, T: Member> FromIterator<T> for Bits<W, T> {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        let mut set = Self::EMPTY;
        for member in members {
            set.insert(member);
        }
        set
    }
}

/// The members of a [`Bits`], ascending.
#[derive(Clone)]
pub(crate) struct Members<const W: usize, T>(Bits<W, T>);

impl<const W: usize, T: Member> Iterator for Members<W, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0.pop_first()
    }
}

impl<const W: usize, T: Member> IntoIterator for Bits<W, T> {
    type Item = T;
    type IntoIter = Members<W, T>;

    #[inline(always)]
    fn into_iter(self) -> Members<W, T> {
        Members(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shifts_match_arithmetic<const W: usize>() {
        let size = 64 * W;
        let members: Vec<usize> = (0..size).filter(|i| i % 7 == 0 || i % 64 == 63).collect();
        let set: Bits<W> = members.iter().copied().collect();
        assert_eq!(set.into_iter().collect::<Vec<_>>(), members);
        for by in 0..size + 70 {
            assert_eq!(
                set.raised(by),
                members.iter().map(|i| i + by).filter(|&i| i < size).collect()
            );
            assert_eq!(set.lowered(by), members.iter().filter_map(|i| i.checked_sub(by)).collect());
            assert_eq!(Bits::<W>::below(by), (0..by.min(size)).collect());
        }
    }

    #[test]
    fn shifts_carry_across_words() {
        shifts_match_arithmetic::<1>();
        shifts_match_arithmetic::<2>();
        shifts_match_arithmetic::<3>();
        shifts_match_arithmetic::<16>();
    }
}
