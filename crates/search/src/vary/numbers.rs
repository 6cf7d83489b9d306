//! Single numbers that break primality tests, floating point and narrow types, or that the contestant names.

use dashu_int::ops::BitTest;
use fastrand::Rng;

use crate::search::{nudge, pick, uniform};
use crate::{Draw, Int};

/// Carmichael numbers, and the least composites that pass Miller and Rabin's test for the usual sets of bases.
const PSEUDOPRIMES: [u64; 20] = [
    341,
    561,
    1729,
    2047,
    29_341,
    252_601,
    1_373_653,
    9_080_191,
    25_326_001,
    56_052_361,
    3_215_031_751,
    4_759_123_141,
    1_122_004_669_633,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
    46_856_248_255_981,
    9_746_347_772_161,
    1_436_697_831_295_441,
];
/// The most divisors of any number up to a power of ten.
const HIGHLY_COMPOSITE: [u64; 9] = [
    60,
    840,
    7560,
    83_160,
    720_720,
    735_134_400,
    963_761_198_400,
    866_421_317_361_600,
    897_612_484_786_617_600,
];
/// Where a narrow integer wraps, and where a `float` or a `double` starts to skip integers.
const TYPE_BITS: [usize; 9] = [7, 8, 15, 16, 24, 31, 32, 53, 63];
const MODULI: [u64; 4] = [1_000_000_007, 998_244_353, 1 << 32, 1 << 16];
const MOST_CONSTANTS: usize = 64;

/// The numbers in a program's text that could be a limit, a modulus or a sentinel.
pub fn constants_in(source: &str) -> Vec<Int> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.'*<+".contains(letter);
    let mut joined = source.to_owned();
    for operator in ["**", "<<", "+"] {
        joined = joined.replace(&format!(" {operator} "), operator);
    }
    let mut constants = Vec::new();
    for word in joined.split(|letter| !is_in_word(letter)) {
        let terms: Vec<Option<u128>> = word.split('+').map(term).collect();
        let sum = terms.iter().try_fold(0u128, |sum, &term| sum.checked_add(term?));
        let parts = word.split(['*', '<', '+']).map(literal);
        for value in [sum].into_iter().chain(terms).chain(parts).flatten() {
            if value > 10 && !constants.contains(&value) && constants.len() < MOST_CONSTANTS {
                constants.push(value);
            }
        }
    }
    constants.into_iter().map(Int::from).collect()
}

fn term(text: &str) -> Option<u128> {
    let power = |base: u128, exponent| base.checked_pow(u32::try_from(literal(exponent)?).ok()?);
    if let Some((base, exponent)) = text.split_once("**") {
        return power(literal(base)?, exponent);
    }
    match text.split_once("<<") {
        Some((factor, bits)) => literal(factor)?.checked_mul(power(2, bits)?),
        None => literal(text),
    }
}

fn literal(text: &str) -> Option<u128> {
    if !text.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let digits = text.replace(['_', '\''], "").to_ascii_lowercase();
    let digits = digits.trim_end_matches(['u', 'l', 'n']);
    if let Some(hexadecimal) = digits.strip_prefix("0x") {
        return u128::from_str_radix(hexadecimal, 16).ok();
    }
    let whole = |real: f64| (real.fract() == 0.0 && real < 1e22).then_some(real as u128);
    digits.parse().ok().or_else(|| whole(digits.parse().ok()?))
}

/// A value of `draw` that programs get wrong.
pub(super) fn special(draw: &Draw, constants: &[Int], random: &mut Rng) -> Int {
    let top = u64::try_from(&draw.high).unwrap_or(if draw.high > Int::ZERO { u64::MAX } else { 0 });
    if !draw.is_real() {
        for _ in 0..20 {
            let Some(size) = candidate(top.max(4), constants, random) else { continue };
            let value = if draw.low < Int::ZERO && random.usize(..3) == 0 { -size } else { size };
            if draw.allows(&value) {
                return value;
            }
        }
    }
    // For a real number, this is a round one or its nearest neighbour.
    let bits = draw.width().bit_len().saturating_sub(random.usize(1..8));
    ((uniform(draw, random) >> bits) << bits) + nudge(random)
}

fn candidate(top: u64, constants: &[Int], random: &mut Rng) -> Option<Int> {
    // Most of these do their harm near the top of the range.
    let near = if random.bool() { top } else { random.u64(top / 2..=top) };
    let up_to_top = |table: &[u64]| table.iter().copied().filter(|&value| value <= top).collect::<Vec<_>>();
    Some(match random.usize(..if constants.is_empty() { 17 } else { 23 }) {
        0..3 => random.choice(up_to_top(&PSEUDOPRIMES))?.into(),
        3 => up_to_top(&HIGHLY_COMPOSITE).pop()?.into(),
        4 => prime_up_to(near).into(),
        5 => prime_up_to(near.isqrt()).pow(2).into(),
        6 => {
            let larger = prime_up_to(near.isqrt());
            (larger * prime_up_to(larger - 1)).into()
        }
        7 => Int::from(near.isqrt().pow(2)) + pick(&[-1, -1, 0, 1], random),
        8 => Int::from((near as f64).cbrt() as u64).pow(3) + nudge(random),
        9 => {
            let base = pick(&[2u64, 3, 5, 7, 10], random);
            Int::from(base.pow(random.u32(0..=top.ilog(base)))) + nudge(random)
        }
        10 => (Int::ONE << pick(&TYPE_BITS, random)) + nudge(random),
        11 => {
            let pairs = std::iter::successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
            let fibonacci: Vec<u64> = pairs.map(|(a, _)| a).take_while(|&a| a <= top).collect();
            (*fibonacci.iter().nth_back(random.usize(..2))?).into()
        }
        12 => Int::from(near.isqrt()) * (near.isqrt() + 1) / 2 + nudge(random),
        13 => multiple(pick(&MODULI, random).into(), near, random),
        14 | 15 => {
            let exponent = random.u32(2..=6);
            let largest_base = (top as f64).powf(1.0 / f64::from(exponent)) as u64;
            Int::from(prime_up_to(random.u64(0..=largest_base))).pow(exponent as usize)
        }
        16 => smooth(near, random).into(),
        17..21 => random.choice(constants)? + nudge(random),
        _ => multiple(random.choice(constants)?.clone(), near, random),
    })
}

/// A product of small primes, or the square of one.
fn smooth(most: u64, random: &mut Rng) -> u64 {
    let exponent = random.u32(1..=2);
    let factors = std::iter::repeat_with(|| pick(&[2u64, 2, 3, 5, 7, 11, 13], random).pow(exponent));
    let products = factors.scan(1u64, |product, factor| {
        *product = product.checked_mul(factor).filter(|&larger| larger <= most)?;
        Some(*product)
    });
    products.last().unwrap_or(1)
}

fn multiple(factor: Int, near: u64, random: &mut Rng) -> Int {
    let times = if random.bool() { Int::from(random.u8(1..4)) } else { Int::from(near) / &factor };
    factor * times + nudge(random)
}

/// A value for `draw`, made from two others.
pub(super) fn related(draw: &Draw, left: &Int, right: &Int, constants: &[Int], random: &mut Rng) -> Int {
    let modulus = match random.choice(constants) {
        Some(constant) if random.bool() => constant.clone(),
        _ => pick(&MODULI, random).into(),
    };
    match random.usize(..13) {
        0 => left + right,
        1 => left - right,
        2 => left * right,
        3 => -left,
        4 => left * random.u8(2..5),
        5 => left / 2,
        6 => left ^ right,
        7 => modulus - left,
        // A sum or a product that just reaches the limit.
        8 => &draw.high - left + nudge(random),
        9 | 10 if *left != Int::ZERO => &draw.high / left + random.u8(..2),
        _ => left + modulus * pick(&[1, -1], random),
    }
}

/// The largest prime up to `most`, or 2.
fn prime_up_to(most: u64) -> u64 {
    (3..=most).rev().find(|&number| is_prime(number)).unwrap_or(2)
}

/// These bases make Miller and Rabin's test exact for 64 bits.
fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return number == factor;
    }
    let times = |left: u64, right: u64| (u128::from(left) * u128::from(right) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let step = |power, bit: u32| times(times(power, power), if (odd >> bit) & 1 == 1 { base } else { 1 });
        let power = (0..=odd.ilog2()).rev().fold(1, step);
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|power| power == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_are_told_from_pseudoprimes() {
        assert!(PSEUDOPRIMES.iter().all(|&number| !is_prime(number)));
        assert_eq!([2, 100, 1_000_000_008].map(prime_up_to), [2, 97, 1_000_000_007]);
        assert_eq!(prime_up_to(u64::MAX), u64::MAX - 58);
    }

    #[test]
    fn constants_are_read_as_languages_spell_them() {
        for (source, constant) in [
            ("const int M = 1e9 + 7;", 1_000_000_007u64),
            ("M = 10**9+9", 1_000_000_009),
            ("int a[1 << 17];", 131_072),
            ("x==0x3f3f3f3fLL", 0x3f3f_3f3f),
            ("for(;i<123'456;)", 123_456),
            ("n*4_321", 4321),
        ] {
            assert!(constants_in(source).contains(&constant.into()), "{source}");
        }
        assert_eq!(constants_in("int64_t x86 = 2 + 1e999 + 0.25; 9**9999"), [Int::from(9999)]);
    }
}
