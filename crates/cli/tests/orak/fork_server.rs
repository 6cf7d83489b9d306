//! Python programs that are forked from a started interpreter must not be able to tell, nor their users.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Desk, ON_ONE_CORE, list, text, without_measurements};

/// With [`FIXED_HASHES`], the first two start afresh, and one server forks the others.
const CASES: &str = "run 9660 --case 'n[3-7]' --jobs 1 --keep-going";
const FIXED_HASHES: &str = "[languages.python]\nenv = { PYTHONHASHSEED = '1' }\n\
                            [languages.pypy]\nenv = { PYTHONHASHSEED = '1', PYPY_GC_NURSERY = '4MB' }\n";
/// More than the twenty cases that start afresh when hashes are random.
const MANY: usize = 30;
const AFRESH: &str = "ORAK_FORK_SERVER=off";

/// The right answer is in `answer`.
const SOLVE: &str = "import os, sys\nanswer = 'CY' if int(input()) % 7 in (0, 2) else 'SK'\n";

/// Each script's name, its verdict under CPython, and what follows [`SOLVE`].
#[rustfmt::skip]
const SCRIPTS: &[(&str, &str, &str)] = &[
    ("plain", "AC", "print(answer)"),
    ("exit_0", "AC", "print(answer); exit()"),
    ("exit_3", "RE", "print(answer); sys.exit(3)"),
    ("exit_text", "RE", "sys.exit('gave up')"),
    ("exit_with_no_globals", "RE", "print(answer); leave = [sys.exit]; [globals().clear, leave[0]][globals().clear() or 1](4)"),
    ("traceback", "RE", "def f(): return 1 // 0\nprint(answer); f()"),
    ("interrupt", "RE", "print(answer); raise KeyboardInterrupt"),
    ("at_exit", "AC", "import atexit; atexit.register(print, answer)"),
    ("thread", "AC", "import threading, time\nthreading.Thread(target=lambda: (time.sleep(.02), print(answer))).start()"),
    ("own_file", "AC", "out = open(1, 'w')\ndef f(): pass\nos.kept = f; out.write(answer)"),
    ("destructor", "AC", "class Last:\n def __del__(self): print(answer)\nlast = Last()"),
    ("generator", "AC", "def g():\n try: yield\n finally: print(answer)\nheld = g(); next(held)"),
    ("c_buffer", "AC", "import ctypes; ctypes.CDLL(None).puts(answer.encode())"),
    ("child", "AC", "if not os.fork(): os._exit(7)\nif os.wait()[1] == 7 << 8: print(answer)"),
    ("orphan", "AC", "import time\nif not os.fork(): os.setsid(); time.sleep(20); os._exit(0)\nprint(answer)"),
    ("deep", "AC", "sys.setrecursionlimit(10**6)\ndef f(n): return n and sum(map(f, [n - 1]))\nf(30000); print(answer)"),
    ("depth", "RE", "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nsys.exit(str(f(0) if sys.implementation.name == 'cpython' else 0))"),
    ("threads", "RE", "import threading, time\nfor _ in range(200): threading.Thread(target=time.sleep, args=[20]).start()"),
    ("memory", "MLE", "held = b'x' * (400 << 20); print(answer)"),
    ("surroundings", "RE", "import signal, warnings
print(__name__, sorted(globals()), sys._getframe().f_back, sys.flags, warnings.filters, file=sys.stderr)
print([os.path.basename(word) for word in sys.argv], sys.path[0] == os.path.dirname(__file__), sys.path[1:], file=sys.stderr)
print(sorted(os.environ), os.listdir('.'), os.listdir('/proc/self/fd'), os.getpgrp() == os.getpid(), file=sys.stderr)
print([(s.seekable(), s.encoding, s.line_buffering) for s in (sys.stdin, sys.stdout)], file=sys.stderr)
sys.exit(str(signal.getsignal(signal.SIGCHLD)))"),
];

fn cases_of(result: &Value) -> &[Value] {
    let cases = list(&result["cases"]);
    assert_eq!(cases.len(), 5, "{result}");
    cases
}

fn run(desk: &Desk, settings: &str, arguments: &str) -> Value {
    desk.put("fixed.toml", FIXED_HASHES);
    desk.sh(&format!("{settings} {ON_ONE_CORE} orak {CASES} --config fixed.toml --json - {arguments}"))
        .report()
}

/// Plays [`MANY`] tests, whose inputs count from 1 and whose answer is `x`.
fn run_many(desk: &Desk, settings: &str, arguments: &str) -> Value {
    for number in 1..=MANY {
        desk.put(&format!("many/{number:02}.in"), number.to_string())
            .put(&format!("many/{number:02}.out"), "x");
    }
    desk.sh(&format!("{settings} {ON_ONE_CORE} orak run --tests many --keep-going --json - {arguments}"))
        .result()
}

/// What a script gave to `sys.exit` after `told:`.
fn last_words(case: &Value) -> String {
    let message = text(&case["message"]);
    message.rsplit_once("told:").unwrap_or_else(|| panic!("{message}")).1.trim().to_owned()
}

fn told(desk: &Desk, settings: &str, arguments: &str) -> Vec<String> {
    let report = run(desk, settings, arguments);
    cases_of(&report["results"][0]).iter().map(last_words).collect()
}

fn ends_as_a_fresh_start_does(language: &str) -> Value {
    let desk = Desk::new();
    for (name, _, body) in SCRIPTS {
        desk.put(&format!("class/{name}.py"), format!("{SOLVE}{body}\n"));
    }
    let report = run(&desk, "", &format!("class --lang {language}"));
    for result in list(&report["results"]) {
        let cases = cases_of(result);
        let ruling = |case: &Value| (case["verdict"].clone(), case["message"].clone());
        // A wrong answer's message names the case's own answer.
        if cases[0]["verdict"] == "WA" {
            assert_eq!(cases[4]["verdict"], "WA", "{}", result["submission"]);
        } else {
            assert_eq!(ruling(&cases[4]), ruling(&cases[0]), "{}", result["submission"]);
        }
    }
    report
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn a_forked_cpython_ends_as_a_fresh_one_does() {
    need!("python3");
    let report = ends_as_a_fresh_start_does("python");
    for (name, verdict, _) in SCRIPTS {
        let is_it = |result: &&Value| text(&result["submission"]).ends_with(&format!("/{name}.py"));
        let result = list(&report["results"]).iter().find(is_it).unwrap();
        assert_eq!(result["verdict"], *verdict, "{name}: {}", result["message"]);
    }
}

#[test]
#[ignore = "slow: PyPy starts about eighty times"]
fn a_forked_pypy_ends_as_a_fresh_one_does() {
    need!("pypy3");
    ends_as_a_fresh_start_does("pypy");
}

#[test]
fn only_cases_after_the_twentieth_are_forked_and_they_share_only_the_hash_seed() {
    need!("python3", "pypy3");
    let desk = Desk::new();
    desk.put(
        "a.py",
        "import os, random, sys
os.chdir(os.environ['HOME'])
assert not hasattr(random, 'mark') and not os.path.exists('mark')
random.mark = open('mark', 'w')
sys.exit(f'told: {hash(\"a\")} {random.random()}')",
    );
    let distinct = |told: &[String], field: usize| {
        told.iter().map(|line| line.split(' ').nth(field).unwrap().to_owned()).collect::<BTreeSet<_>>().len()
    };
    for (settings, arguments, seeds) in [
        ("", "a.py", 22),
        ("", "a.py --lang pypy", 22),
        ("ORAK_LANDLOCK_ABI=1 ORAK_NAMESPACES=off", "-- python3 -u a.py", 22),
        ("ORAK_TRACING=off", "a.py", MANY),
        (AFRESH, "a.py", MANY),
    ] {
        let told: Vec<String> =
            list(&run_many(&desk, settings, arguments)["cases"]).iter().map(last_words).collect();
        let counts = (distinct(&told[..20], 0), distinct(&told, 0), distinct(&told, 1));
        assert_eq!(counts, (20, seeds, MANY), "{settings} {arguments}: {told:?}");
    }
}

#[test]
fn a_forked_program_is_as_confined_as_a_fresh_one() {
    need!("python3");
    let desk = Desk::new();
    let probe = format!(
        "import os, sys
def can(action, *arguments):
    try: action(*arguments)
    except OSError: return 'no'
    return 'yes'
parent = os.getppid()
reads = [can(open, path) for path in [{:?}, f'/proc/{{parent}}/cmdline', f'/proc/{{parent}}/mem', '/proc/self/status']]
sys.exit(' '.join(['told:', *reads, can(os.kill, parent, 0), can(os.kill, os.getpid(), 0)]))",
        desk.path("secret")
    );
    desk.put("secret", "").put("a.py", probe);
    for host in ["ORAK_NAMESPACES=off", "ORAK_LANDLOCK_ABI=1 ORAK_NAMESPACES=off"] {
        assert_eq!(told(&desk, host, "a.py"), ["no no no yes no yes"; 5], "{host}");
    }
}

#[test]
fn a_program_that_ends_its_server_changes_no_other_case() {
    need!("python3");
    let desk = Desk::new();
    // An old Landlock lets signals reach the parent, which is the sandbox's own helper or server.
    for (name, signal) in [("kill.py", "SIGKILL"), ("stop.py", "SIGSTOP")] {
        let body = format!(
            "import signal\ntry: os.kill(os.getppid(), signal.{signal})\nexcept OSError: pass\nprint(answer)"
        );
        desk.put(name, format!("{SOLVE}{body}"));
    }
    let [forked, fresh] =
        ["", AFRESH].map(|setting| run(&desk, &format!("{setting} ORAK_LANDLOCK_ABI=1"), "kill.py stop.py"));
    assert!(list(&forked["results"]).iter().all(|result| result["verdict"] == "AC"), "{forked}");
    assert_eq!(
        without_measurements(forked["results"].clone()),
        without_measurements(fresh["results"].clone())
    );
}

#[test]
fn a_forked_program_is_charged_the_memory_of_a_fresh_one() {
    need!("python3", "pypy3");
    let desk = Desk::new();
    desk.put("a.py", format!("{SOLVE}held = b'x' * (20 << 20); print(answer)"));
    for language in ["python", "pypy"] {
        let report = run(&desk, "", &format!("a.py --lang {language}"));
        let cases = cases_of(&report["results"][0]);
        let [fresh, forked] = [0, 4].map(|index| cases[index]["memory_kib"].as_f64().unwrap());
        assert!((0.9..1.15).contains(&(forked / fresh)), "{language}: {forked} against {fresh} KiB");
    }
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn a_fork_changes_no_verdict_at_the_time_limit() {
    need!("python3");
    let desk = Desk::new();
    // Only the last case is long. The imports make a start cost more than the 20 ms that it leaves.
    for (name, deadline, verdict) in [("whole.py", "0.48", "AC"), ("after_start.py", "clock() + 0.49", "TLE")]
    {
        let source = format!(
            "import os, time, random, statistics, dataclasses, typing, argparse\nclock = time.process_time\n\
             deadline = {deadline}\nn = int(input())\nwhile n == 7 and clock() < deadline: pass\n\
             print('CY' if n % 7 in (0, 2) else 'SK', flush=True)\nos._exit(0)"
        );
        desk.put(name, source);
        let report = run(&desk, "", &format!("{name} --lang python --time-limit 0.5 --no-shrink"));
        assert_eq!(cases_of(&report["results"][0])[4]["verdict"], verdict, "{report}");
    }
}

#[test]
fn a_forked_program_gets_the_flush_diagnosis() {
    need!("python3");
    let desk = Desk::new();
    desk.put("a.py", "input(); print('late'); import sys; sys.stdin.readline()");
    desk.put("fixed.toml", FIXED_HASHES);
    let result = desk
        .json("run 28697 a.py --config fixed.toml --n 3,5,7,9 --opponent patient --jobs 1 --keep-going")
        .result();
    let last = &list(&result["cases"])[3];
    assert!(last["verdict"] == "ILE" && text(&last["message"]).contains("did not flush: `late`"), "{last}");
}

#[test]
fn a_module_beside_the_script_still_hides_the_standard_one() {
    need!("python3");
    let desk = Desk::new();
    desk.put("own/a.py", "import heapq, sys\nsys.exit('told: ' + heapq.OWNER)")
        .put("own/heapq.py", "OWNER = 'me'");
    let result = run_many(&desk, "", "--allow-read own -- python3 own/a.py");
    assert_eq!(list(&result["cases"]).iter().map(last_words).collect::<Vec<_>>(), ["me"; MANY]);
}

#[test]
fn a_forked_interactor_gets_its_own_arguments_and_only_its_own_test() {
    need!("python3");
    let desk = Desk::new();
    let interactor = "import os, sys
number = open(sys.argv[1]).read().strip()
other = os.path.join(os.path.dirname(sys.argv[1]), '2.in' if number == '1' else '1.in')
try: open(other); seen = 'both'
except OSError: seen = 'own'
print(number, flush=True); input()
open(sys.argv[3] + '/judgemessage.txt', 'w').write(f'{number} {seen} {id(sys)}')
sys.exit(43)";
    desk.put("judge.py", interactor).put("a.py", "print(input())").put("fixed.toml", FIXED_HASHES);
    for number in 1..=5 {
        desk.put(&format!("tests/{number}.in"), number.to_string());
    }
    let words =
        "run --interactor judge.py --protocol kattis --tests tests a.py --config fixed.toml --keep-going";
    let result = desk.sh(&format!("{ON_ONE_CORE} orak {words} --json -")).result();
    let cases = cases_of(&result);
    assert!(cases.iter().all(|case| case["verdict"] == "WA"), "{result}");
    let messages: Vec<&str> = cases.iter().map(|case| text(&case["judge_message"])).collect();
    let address = messages[4].rsplit(' ').next().unwrap();
    assert_eq!(messages[2..], [3, 4, 5].map(|number| format!("{number} own {address}")));
    assert!(!messages[0].ends_with(address), "{messages:?}");
}
