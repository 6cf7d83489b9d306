use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use orak_exec::interrupt::Interrupted;
use orak_exec::{Invocation, run_batch};
use orak_model::{Limits, Role};
use orak_sandbox::{Ending, FakeBackend, Status, null_file};

use super::*;

const LIMITS: Limits = Limits { time_ms: 1000, memory_mib: 64, output_mib: 1 };

/// Plays a script with a letter for each case: Accepted, Wrong, Judge error, Error of ours, Interrupted.
/// The plan runs out where the script does.
struct Script {
    workers: WorkerPool,
    saved: Mutex<Vec<u32>>,
}

impl Script {
    /// Each case is a program that exits with its letter. Later cases overtake the `slow` one.
    fn new(letters: &'static str, jobs: usize, slow: usize) -> Self {
        let backend = FakeBackend::new(move |spec, _| {
            let index: usize = spec.arguments[0].to_string_lossy().parse().unwrap();
            if index == slow {
                std::thread::sleep(Duration::from_millis(3));
            }
            Ok(Ending::of(Status::Exited(letters.as_bytes().get(index).map_or(0, |&letter| letter.into()))))
        });
        Self { workers: WorkerPool::new(Some(jobs), Arc::new(backend)).unwrap(), saved: Mutex::default() }
    }
}

impl CasePlayer for Script {
    type Details = usize;

    fn play(&self, index: usize, worker: &mut Worker) -> Result<Option<Finished<usize>>> {
        let program = Invocation { arguments: vec![index.to_string().into()], ..Invocation::default() };
        let nothing = null_file()?;
        let end = run_batch(worker.contestant()?, &program, Role::Contestant, LIMITS, &nothing, &nothing)?;
        let verdict = match end.exit_code.unwrap() as u8 {
            0 => return Ok(None),
            b'A' => "AC",
            b'W' => "WA",
            b'J' => "JE",
            b'I' => return Err(Interrupted.into()),
            _ => bail!("broke at {index}"),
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

fn in_many_orders(letters: &'static str) -> impl Iterator<Item = Script> {
    [1, 2, 5]
        .into_iter()
        .flat_map(move |jobs| (0..letters.len()).map(move |slow| Script::new(letters, jobs, slow)))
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
            let mut scheduler = Scheduler::new(&fake, &fake.workers);
            let ended = fake.workers.at_one(|worker| scheduler.play(100, |turn| turn, on_reject, worker));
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
        let mut scheduler = Scheduler::new(&fake, &fake.workers);
        let mut start = 0;
        // Each batch starts two cases after the last one that counted.
        while start < 9 {
            fake.workers
                .at_one(|worker| scheduler.play(4, |turn| start + turn, OnReject::Stop, worker))
                .unwrap();
            start = (0..12).rfind(|&index| scheduler.result(index).is_some()).unwrap() + 2;
        }
        assert_eq!(*locked(&fake.saved), [0, 1, 2, 4, 5, 7]);
        assert_eq!(scheduler.finish().1.map(|(_, details)| details), Some(2));
    }
}
