//! What the benchmark measures, and the most that each figure may be.

use anyhow::Result;

use crate::inputs;
use crate::lab::Lab;

const GAMES: &str = "orak run 28697 --jobs 1 --opponent patient";
pub(crate) const AFTER_SAVING: [&str; 2] =
    ["orak run --tests sample saved.cpp", "g++ -O2 saved.cpp -o saved"];
const EVERYDAY_SOURCE: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<int> values(n);
    for (int& value : values) cin >> value;
    sort(values.begin(), values.end());
    cout << values[n / 2] << endl;
}
";
const PYTHON_GAMES: usize = 600;
const PLAIN_STARTS: usize = 20;

/// One line of the benchmark's output.
pub(crate) struct Row {
    pub(crate) name: &'static str,
    /// Makes the files that its commands need.
    pub(crate) prepare: fn(&Lab) -> Result<()>,
    /// It is skipped without this program.
    pub(crate) needs: Option<&'static str>,
    pub(crate) measure: Measure,
    pub(crate) most: f64,
}

pub(crate) enum Measure {
    /// The ratio of two commands' median times, each divided by the number of things that it does.
    Ratio { commands: [(String, usize); 2], rounds: usize },
    /// The ratio of the times of [`AFTER_SAVING`] on a source that has just changed.
    AfterSaving { text: String, status: i32 },
    /// The judge's peak memory in MiB.
    Memory(&'static str),
}

fn whole_commands(commands: [String; 2], rounds: usize) -> Measure {
    Measure::Ratio { commands: commands.map(|command| (command, 1)), rounds }
}

fn row(name: &'static str, prepare: fn(&Lab) -> Result<()>, measure: Measure, most: f64) -> Row {
    Row { name, prepare, needs: None, measure, most }
}

impl Row {
    fn needing(self, program: &'static str) -> Self {
        Self { needs: Some(program), ..self }
    }
}

pub(crate) fn all() -> Vec<Row> {
    [after_saving(), against_the_floor(), slow_starters(), against_the_peer(), scaling(), memory()]
        .into_iter()
        .flatten()
        .collect()
}

fn after_saving() -> Vec<Row> {
    let sample = |lab: &Lab| lab.put("sample/1.in", "3\n3 1 2\n").and(lab.put("sample/1.out", "2\n"));
    let edit = Measure::AfterSaving { text: EVERYDAY_SOURCE.into(), status: 0 };
    let typo = Measure::AfterSaving { text: EVERYDAY_SOURCE.replace("cin >> n;", "cin >> n"), status: 1 };
    vec![
        row("saving an edit : g++ -O2", sample, edit, 0.35),
        row("saving a missing semicolon : g++ -O2", sample, typo, 0.5),
    ]
}

fn recorded_games(n: usize, count: usize) -> String {
    format!("{GAMES} --record recorded --n {n} --games {count} -- ./contestant")
}

fn against_the_floor() -> Vec<Row> {
    let games = |n, count, rounds| {
        whole_commands([recorded_games(n, count), format!("floor games ./contestant {n} {count}")], rounds)
    };
    let exchanges = [
        "orak run --jobs 1 --interactor echo_interactor.cpp --protocol kattis --tests exchanges --time-limit 10 echo.cpp",
        "floor pipes ./echo ./echo_interactor exchanges/1.in",
    ];
    let relayed = [exchanges[0].into(), exchanges[1].replace("pipes", "relay")];
    let largest = "<stone-tests/data/secret/012-group4-largest.in";
    let solvers = [format!("orak solve 31541 {largest}"), format!("./stones {largest}")];
    vec![
        row("20 games at n = 10,000 : floor", inputs::contestant, games(10_000, 20, 7), 1.15),
        row("one game at n = 10,000, whole command : floor", inputs::contestant, games(10_000, 1, 41), 1.25),
        row("1,000 games at n = 4 : floor", inputs::contestant, games(4, 1000, 3), 1.5),
        row(
            "100,000 exchanges : bare pipes",
            inputs::exchanges,
            whole_commands(exchanges.map(Into::into), 5),
            1.6,
        ),
        row("100,000 exchanges : the least relay", inputs::exchanges, whole_commands(relayed, 5), 1.3),
        row("31541 at T = 10^6, reference : C++", inputs::stones, whole_commands(solvers, 11), 1.0),
    ]
}

fn slow_starters() -> Vec<Row> {
    let python = |language: &str, interpreter: &str| Measure::Ratio {
        commands: [
            (format!("{GAMES} --n 4 --games {PYTHON_GAMES} --lang {language} contestant.py"), PYTHON_GAMES),
            (format!("floor starts {PLAIN_STARTS} ./{interpreter} -c pass"), PLAIN_STARTS),
        ],
        rounds: 3,
    };
    let java = "orak run 28697 Contestant.java --jobs 1 --shard 1/41";
    let javas = whole_commands([java.into(), format!("{java} --config plain-jvm.toml")], 3);
    vec![
        row("a tiny game in CPython : one plain start", inputs::cpython, python("python", "python3"), 0.33)
            .needing("python3"),
        row("a tiny game in PyPy : one plain start", inputs::pypy, python("pypy", "pypy3"), 0.33)
            .needing("pypy3"),
        row("the suite in Java : a plain JVM", inputs::none, javas, 0.6).needing("javac"),
    ]
}

fn against_the_peer() -> Vec<Row> {
    let race = |ours: &str, package: &str, source: &str| {
        let peer = format!(
            "bt run --problem {package} --no-generate --no-bar \
             {package}/submissions/accepted/{source} {package}/data/secret/1.in"
        );
        whole_commands([ours.into(), peer], 7)
    };
    let tiny = race(&format!("{GAMES} --record recorded --n 4 contestant.cpp"), "orakgo", "contestant.cpp");
    let rounds = race("orak run rounds echo.cpp --record recorded", "rounds", "echo.cpp");
    vec![
        row("one tiny game, build cached : peer", inputs::packages, tiny, 0.1).needing("bt"),
        row("5,000 rounds in a package : peer", inputs::packages, rounds, 1.0 / 1.5).needing("bt"),
    ]
}

fn scaling() -> Vec<Row> {
    let explore = [2, 1].map(|jobs| format!("orak explore 28697 --max-n 12 --jobs {jobs} -- ./contestant"));
    let games = [1000, 100].map(|count| recorded_games(4, count));
    let classes = [500, 50].map(|size| format!("orak run 28697 class{size} --n 4 --json report.json"));
    let tests = [10_000, 1000].map(|count| format!("orak check scored{count} --json report.json"));
    let replays = ["orak replay n10000".into(), "orak replay n1000".into()];
    vec![
        row("explore to n = 12, two cores : one", inputs::contestant, whole_commands(explore, 3), 1.0 / 1.7),
        row("ten times the games", inputs::contestant, whole_commands(games, 3), 11.0),
        row("ten times the submissions", inputs::classes, whole_commands(classes, 3), 11.0),
        row("ten times a package's tests", inputs::scored_packages, whole_commands(tests, 3), 11.0),
        row("ten times the transcript", inputs::transcripts, whole_commands(replays, 21), 11.0),
    ]
}

fn memory() -> Vec<Row> {
    let class = "orak run 28697 class500 --n 4,10 --json report.json";
    vec![
        row(
            "memory: the suite of 28697",
            inputs::none,
            Measure::Memory("orak run 28697 --record recorded"),
            64.0,
        ),
        row("memory: 500 submissions", inputs::classes, Measure::Memory(class), 64.0),
        row(
            "memory: explore to n = 12",
            inputs::none,
            Measure::Memory("orak explore 28697 --max-n 12"),
            64.0,
        ),
        row(
            "memory: the suite of 31541",
            inputs::none,
            Measure::Memory("orak run 31541 --record recorded"),
            160.0,
        ),
    ]
}
