// 9660. The first player loses exactly when N mod 7 is 0 or 2.

use std::io::{self, Write};

pub(crate) fn main() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let n: u64 = line.trim().parse().map_err(|_| io::Error::other(format!("expected N, not {:?}", line)))?;
    writeln!(io::stdout(), "{}", if matches!(n % 7, 0 | 2) { "CY" } else { "SK" })
}
