// 31541. Losing run i has length d = 3 * 2^i - 2. The first starts at 4, and if one ends just
// before s, the next starts at 2 * (s + d).

use std::io::{self, Read, Write};

const BLOCK: usize = 1 << 16;

pub(crate) fn main() -> io::Result<()> {
    // The n at which the winner changes.
    let mut changes = Vec::new();
    let (mut start, mut length) = (4u64, 4u64);
    while start <= 1_000_000_000_000_000_000 {
        changes.extend([start, start + length]);
        start = 2 * (start + 2 * length);
        length = 2 * length + 2;
    }

    let (mut input, mut out) = (io::stdin().lock(), io::stdout().lock());
    let (mut block, mut answers) = (vec![0; BLOCK], Vec::new());
    let (mut number, mut in_number, mut past_count) = (0u64, false, false);
    loop {
        let size = input.read(&mut block)?;
        // The input may end without a newline.
        for &byte in if size == 0 { &b"\n"[..] } else { &block[..size] } {
            if byte.is_ascii_digit() {
                number = number.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
                in_number = true;
            } else if !byte.is_ascii_whitespace() {
                return Err(io::Error::other(format!("expected a number, not {:?}", byte as char)));
            } else if in_number {
                if past_count {
                    let loses = changes.partition_point(|&change| change <= number) % 2 == 1;
                    answers.extend_from_slice(if loses { &b"eoaud0108\n"[..] } else { &b"kidw0124\n"[..] });
                }
                (number, in_number, past_count) = (0, false, true);
            }
        }
        out.write_all(&answers)?;
        answers.clear();
        if size == 0 {
            return Ok(());
        }
    }
}
