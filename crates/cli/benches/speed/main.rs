//! Measures orak as users run it, beside a floor and a peer. `docs/performance.md` has the method.
//! A word on the command line picks the rows that contain it.

mod floor;
mod lab;

use std::process::ExitCode;

use anyhow::Result;

use self::lab::Lab;

const GAMES: &str = "orak run 28697 --jobs 1 --opponent patient --record recorded";

/// What is measured, the two commands, the most that their ratio may be, and the rounds.
fn races() -> Vec<(&'static str, [String; 2], f64, usize)> {
    let games = |n: usize, count: usize| format!("{GAMES} --n {n} --games {count} -- ./contestant");
    let beside_floor = |n, count| [games(n, count), format!("floor --floor ./contestant {n} {count}")];
    let peer = |package: &str, source: &str| {
        format!(
            "bt run --problem {package} --no-generate --no-bar \
             {package}/submissions/accepted/{source} {package}/data/secret/1.in"
        )
    };
    let explore = |jobs| format!("orak explore 28697 --max-n 14 --jobs {jobs} -- ./contestant");
    let largest = "<stone-tests/data/secret/012-group4-largest.in";
    let class = |size| format!("orak run 28697 class{size} --n 4,100 --json report.json");
    vec![
        ("a game at n = 10,000, over 20 : floor", beside_floor(10_000, 20), 1.35, 9),
        ("a game at n = 10,000, whole command : floor", beside_floor(10_000, 1), 1.35, 41),
        ("1,000 games at n = 4 : floor", beside_floor(4, 1000), 1.5, 7),
        (
            "one tiny game, build cached : peer",
            [format!("{GAMES} --n 4 contestant.cpp"), peer("orakgo", "contestant.cpp")],
            0.1,
            11,
        ),
        (
            "5,000 rounds in a package : peer",
            ["orak run rounds echo.cpp --record recorded".into(), peer("rounds", "echo.cpp")],
            1.0 / 1.5,
            11,
        ),
        ("explore to n = 14, two cores : one", [explore(2), explore(1)], 1.0 / 1.7, 3),
        (
            "31541 at T = 10^6, reference : C++",
            [format!("orak solve 31541 {largest}"), format!("./stones {largest}")],
            1.0,
            11,
        ),
        ("ten times the games", [games(4, 2000), games(4, 200)], 11.0, 3),
        ("ten times the submissions", [class(500), class(50)], 11.0, 1),
        ("ten times the transcript", ["orak replay n10000".into(), "orak replay n1000".into()], 11.0, 21),
    ]
}

const MEMORY_BOUNDS: [(&str, &str, f64); 4] = [
    ("memory: the suite of 28697", "orak run 28697 --record recorded", 64.0),
    ("memory: 500 submissions", "orak run 28697 class500 --n 4,100 --json report.json", 64.0),
    ("memory: explore to n = 14", "orak explore 28697 --max-n 14", 64.0),
    ("memory: the suite of 31541", "orak run 31541 --record recorded", 160.0),
];

fn prepare(lab: &Lab) -> Result<()> {
    for size in [50, 500] {
        (0..size).try_for_each(|index| {
            lab.put(&format!("class{size}/{index}.cpp"), include_str!("contestant.cpp"))
        })?;
    }
    for n in [1000, 10_000] {
        lab.run(&format!("orak run 28697 --n {n} --opponent patient --games 20 --record n{n}"))?;
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, contestant, n, games] = &words[..]
        && flag == "--floor"
    {
        return floor::play(contestant, n.parse()?, games.parse()?).map(|()| ExitCode::SUCCESS);
    }
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let lab = Lab::new()?;
    prepare(&lab)?;
    let mut misses = 0;
    let mut show = |name: &str, detail: String, value: f64, most: f64| {
        misses += usize::from(value > most);
        println!(
            "{name:<46} {detail:>22} {value:>7.2}  at most {most:<6.2} {}",
            if value > most { "MISSED" } else { "met" }
        );
    };
    for (name, [first, second], most, rounds) in races().into_iter().filter(|race| is_wanted(race.0)) {
        if second.starts_with("bt ") && lab.peer.is_none() {
            println!("{name:<46} skipped: set ORAK_BENCH_PEER to the path of BAPCtools' bt");
            continue;
        }
        let [ours, theirs] = lab.race([&first, &second], rounds)?;
        show(name, format!("{ours:.1} : {theirs:.1} ms"), ours / theirs, most);
    }
    for (name, line, most) in MEMORY_BOUNDS.into_iter().filter(|bound| is_wanted(bound.0)) {
        show(name, "MiB".into(), lab.peak_memory(line)?, most);
    }
    Ok(if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
