//! How many runs an attack may have. Time is turned into a count beforehand, and from figures that do not depend on
//! the machine's load, so that every check of a package tries the same changes.

/// What a run costs for each byte that the program reads, as a share of what its start costs.
const STARTS_PER_BYTE: f64 = 1.0 / 20_000.0;
/// A program is slow for its kind if a run takes this many times as long as is usual.
const SLOW: f64 = 4.0;

/// One attack's part of the time that all may add to a check.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// For a small problem.
    ms: f64,
    /// For a large one, whose check runs the judge on `n` cases, it is `n` divided by this.
    cases_per_run: usize,
    fewest_runs: usize,
}

impl Allowance {
    pub(super) const JUDGE: Self = Self { ms: 1200.0, cases_per_run: 8, fewest_runs: 4 };
    pub(super) const INPUT_VALIDATORS: Self = Self { ms: 350.0, cases_per_run: 25, fewest_runs: 5 };
    pub(super) const TESTING_TOOL: Self = Self { ms: 500.0, cases_per_run: 50, fewest_runs: 3 };
    pub(super) const WRONG_SOLUTIONS: Self = Self { ms: 250.0, cases_per_run: 25, fewest_runs: 0 };

    /// `cases` is the number of times that the right solutions play a case.
    pub(super) fn runs(self, run_ms: f64, cases: usize) -> usize {
        ((self.ms / run_ms) as usize).max(cases / self.cases_per_run).max(self.fewest_runs)
    }

    /// The same as a time, for a check whose cases took so long.
    pub(super) fn time_ms(self, check_ms: f64) -> f64 {
        self.ms.max(check_ms / self.cases_per_run as f64)
    }
}

/// What one run is taken to cost. The measurement counts only for a program that is slow for its kind, and then
/// only by its order of magnitude.
pub(super) fn run_ms(start_ms: f64, bytes: usize, measured_ms: f64) -> f64 {
    let usual = start_ms * (1.0 + bytes as f64 * STARTS_PER_BYTE);
    let slowness = measured_ms / usual;
    if slowness < SLOW { usual } else { usual * slowness.log2().round().exp2() }
}

/// The time after which a run that usually takes `run_ms` is suspected of hanging.
pub(super) fn patience_ms(run_ms: f64) -> u64 {
    (1000.0 + 5.0 * run_ms) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn load_changes_no_count_but_a_slow_judge_gets_few_runs() {
        let runs = |measured_ms| Allowance::JUDGE.runs(run_ms(15.0, 100, measured_ms), 10);
        assert_eq!(runs(5.0), runs(55.0));
        assert!(runs(5.0) > 50 && runs(1000.0) == Allowance::JUDGE.fewest_runs);
    }
}
