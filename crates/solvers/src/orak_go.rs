// 28697. Go second. Shout if n is odd or Jooyoung makes the position unsafe.
// Otherwise take the lowest empty odd basket, and the even ones once no odd one is left.

use std::io::{self, BufRead, Write};

struct Ring {
    filled: Vec<bool>,
    // Where stage 3's swaps have carried each basket's content, and the inverse. From 0.
    place_of: Vec<usize>,
    basket_at: Vec<usize>,
}

impl Ring {
    // Places the next egg and takes its step. Returns whether the position is still safe.
    fn put(&mut self, basket: usize) -> bool {
        let (n, place) = (self.filled.len(), self.place_of[basket]);
        let (before, after) = ((place + n - 1) % n, (place + 1) % n);
        let (left, right) = (self.basket_at[before], self.basket_at[after]);
        self.filled[basket] = true;
        self.basket_at.swap(before, after);
        self.place_of.swap(left, right);
        basket & 1 == 0 || (self.filled[left] && self.filled[right])
    }
}

pub(crate) fn main() -> io::Result<()> {
    let mut lines = io::stdin().lock().lines();
    let mut read = |most: usize| -> io::Result<Option<usize>> {
        let line = lines.next().unwrap_or_else(|| Ok(String::new()))?;
        match line.trim().parse() {
            Ok(number) if (1..=most).contains(&number) => Ok(Some(number)),
            _ if line.trim() == "orakGo" => Ok(None),
            _ => Err(io::Error::other(format!("expected a number from 1 to {}, not {:?}", most, line))),
        }
    };
    // Stdout flushes at each newline.
    let mut out = io::stdout().lock();
    let Some(n) = read(10_000)? else { return Ok(()) };
    writeln!(out, "late")?;
    if n % 2 == 1 {
        return writeln!(out, "orakGo");
    }
    let mut ring = Ring { filled: vec![false; n], place_of: (0..n).collect(), basket_at: (0..n).collect() };
    ring.put(0);
    let mut placed = 1;
    for basket in (0..n).step_by(2).chain((1..n).step_by(2)) {
        if ring.filled[basket] {
            continue;
        }
        ring.put(basket);
        out.write_all(format!("{}\n", basket + 1).as_bytes())?;
        placed += 2;
        if placed > n {
            break;
        }
        match read(n)? {
            None => break,
            Some(hers) if ring.put(hers - 1) => {}
            Some(_) => return writeln!(out, "orakGo"),
        }
    }
    Ok(())
}
