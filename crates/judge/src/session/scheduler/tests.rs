use anyhow::bail;
use orak_exec::interrupt::Interrupted;

use super::*;

/// Plays a script with a letter for each case: Accepted, Wrong, Judge error, Error of ours, Interrupted.
/// The plan runs out where the script does.
struct Fake {
    script: &'static str,
    jobs: usize,
    /// Picks which of the running cases ends next.
    seed: usize,
    saved: Mutex<Vec<u32>>,
}

impl Backend for Fake {
    type Worker = ();
    type Details = usize;

    fn spread(&self, (): &mut (), count: usize, job: &Job<'_, ()>) -> Result<()> {
        let mut unstarted = 0..count;
        let mut running = Vec::new();
        let mut state = self.seed;
        loop {
            running.extend(unstarted.by_ref().take(self.jobs - running.len()));
            if running.is_empty() {
                return Ok(());
            }
            state = (state * 1103 + 12345) % 65521;
            if job(running.remove(state % running.len()), &mut ())? == Next::Stop {
                unstarted = 0..0;
            }
        }
    }

    fn play(&self, index: usize, (): &mut ()) -> Result<Option<Finished<usize>>> {
        let verdict = match self.script.as_bytes().get(index) {
            None => return Ok(None),
            Some(b'A') => "AC",
            Some(b'W') => "WA",
            Some(b'J') => "JE",
            Some(b'I') => return Err(Interrupted.into()),
            Some(_) => bail!("broke at {index}"),
        };
        let result = serde_json::json!({
            "name": "", "index": index, "verdict": verdict, "message": "",
            "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0,
        });
        Ok(Some(Finished { result: serde_json::from_value(result)?, award: None, details: Some(index) }))
    }

    fn keep(&self, case: &mut Finished<usize>) {
        locked(&self.saved).push(case.result.index);
        if case.result.verdict == Verdict::Ac {
            case.details = None;
        }
    }
}

fn in_many_orders(script: &'static str) -> impl Iterator<Item = Fake> {
    (0..200).map(move |seed| Fake { script, jobs: 1 + seed % 5, seed, saved: Mutex::default() })
}

#[test]
fn what_counts_and_what_is_saved_do_not_depend_on_the_workers() {
    use OnReject::{Continue, Stop};
    for (script, on_reject, counted, deciding, error) in [
        ("AAAAAA", Stop, 6, None, None),
        ("AWAWJA", Stop, 2, Some(1), None),
        ("AWAWAA", Continue, 6, Some(1), None),
        ("AWAJJA", Continue, 6, Some(3), None),
        ("AWEAAA", Stop, 2, Some(1), None),
        ("AWIAAA", Stop, 2, Some(1), None),
        ("AAEEWA", Stop, 2, None, Some("broke at 2")),
        ("AWIAWA", Continue, 2, Some(1), Some("interrupted")),
    ] {
        for fake in in_many_orders(script) {
            let mut scheduler = Scheduler::new(&fake);
            let ended = scheduler.play(100, |turn| turn, on_reject, &mut ());
            assert_eq!(ended.err().map(|error| error.to_string()).as_deref(), error, "{script}");
            let (results, told) = scheduler.finish();
            let indices: Vec<u32> = results.iter().map(|result| result.index).collect();
            assert_eq!(indices, Vec::from_iter(0..counted), "{script}");
            assert_eq!(*locked(&fake.saved), indices, "{script}");
            assert_eq!(told.map(|(_, details)| details), deciding, "{script}");
        }
    }
}

#[test]
fn a_search_can_choose_each_batch_from_the_results_so_far() {
    for fake in in_many_orders("AAWAAWAWAAAA") {
        let mut scheduler = Scheduler::new(&fake);
        let mut start = 0;
        // Each batch starts two cases after the last one that counted.
        while start < 9 {
            scheduler.play(4, |turn| start + turn, OnReject::Stop, &mut ()).unwrap();
            start = (0..12).rfind(|&index| scheduler.result(index).is_some()).unwrap() + 2;
        }
        assert_eq!(*locked(&fake.saved), [0, 1, 2, 4, 5, 7]);
        assert_eq!(scheduler.finish().1.map(|(_, details)| details), Some(2));
    }
}
