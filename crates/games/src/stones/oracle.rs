//! The judge's answers, worked out from the rules. The solvers use closed patterns instead.

use std::sync::LazyLock;

use super::StoneGame;

/// The smallest n of run `run` on turn `turn`. Even runs win and odd runs lose.
fn run_start(run: u32, turn: u64) -> u64 {
    match run {
        0 => turn,
        1 => 3 * turn + 1,
        _ if run.is_multiple_of(2) => run_start(run - 1, turn + 1) + turn,
        _ => 2 * run_start(run - 1, turn + 1) + turn - 1,
    }
}

pub(super) static RUN_STARTS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    (0..).map(|run| run_start(run, 1)).take_while(|&start| start <= StoneGame::Row.largest_n()).collect()
});

pub(super) fn first_wins_row(n: u64) -> bool {
    RUN_STARTS.partition_point(|&start| start <= n) % 2 == 1
}

const TAKES: [usize; 3] = [1, 3, 4];
/// An entry of the table depends on no more than this many entries before it.
const WINDOW: usize = 4;

/// The pile game's table up to where a window of it recurs, which proves that it cycles.
struct Cycle {
    wins: Vec<bool>,
    start: u64,
    period: u64,
}

static CYCLE: LazyLock<Cycle> = LazyLock::new(|| {
    let mut wins: Vec<bool> = Vec::new();
    loop {
        let n = wins.len();
        wins.push(TAKES.iter().any(|&take| take <= n && !wins[n - take]));
        let Some(last) = wins.len().checked_sub(WINDOW) else { continue };
        if let Some(start) = (0..last).find(|&start| wins[start..start + WINDOW] == wins[last..]) {
            return Cycle { wins, start: start as u64, period: (last - start) as u64 };
        }
    }
});

pub(super) fn first_wins_pile(n: u64) -> bool {
    let Cycle { wins, start, period } = &*CYCLE;
    wins[n.checked_sub(*start).map_or(n, |past| start + past % period) as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_match_the_check_values() {
        assert_eq!(RUN_STARTS[..12], [1, 4, 8, 24, 34, 88, 110, 264, 310, 712, 806, 1800]);
        assert_eq!(RUN_STARTS.len(), 103);
        assert_eq!(RUN_STARTS[102], 677_791_743_919_259_654);
        assert_eq!(run_start(103, 1), 1_369_094_286_720_630_792);
        assert!(first_wins_row(10u64.pow(18)));
    }
}
