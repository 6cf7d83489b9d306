use orak_model::Award::{Fraction, Points};

use super::*;

const LIMITS: Limits = Limits { time_ms: 1000, memory_mib: 100, output_mib: 1 };
const TESTER: Convention = Convention::TESTER;
const SCORING_TESTER: Convention = Convention::Tester { call: None, gives_score: true };

/// How a program ended, and what the contestant had printed.
#[derive(Clone, Debug, Default)]
struct Sample {
    code: i32,
    stdout: String,
    stderr: String,
    heard: String,
    accept_if: Option<&'static str>,
}

fn sample(code: i32, stdout: &str, stderr: &str, heard: &str) -> Sample {
    Sample { code, stdout: stdout.into(), stderr: stderr.into(), heard: heard.into(), accept_if: None }
}

fn read_with(convention: Convention, role: JudgeRole, sample: &Sample, files: &LeftFiles) -> Finding {
    let pattern = sample.accept_if.map(|pattern| Regex::new(&format!("(?m){pattern}")).unwrap());
    convention.read(&Ending {
        role,
        process: &ProcessEnd { exit_code: Some(sample.code), ..ProcessEnd::default() },
        limits: LIMITS,
        progress: InputProgress::Open,
        stdout: &sample.stdout,
        stderr: &sample.stderr,
        files,
        heard: sample.heard.as_bytes(),
        accept_if: pattern.as_ref(),
        ignores_crash_reports: false,
    })
}

fn started() -> LeftFiles {
    LeftFiles { has_started: true, ..LeftFiles::default() }
}

fn read(convention: Convention, sample: &Sample) -> Finding {
    let role = if convention.is_tester() { JudgeRole::Interactor } else { JudgeRole::Checker };
    read_with(convention, role, sample, &started())
}

fn verdict(finding: &Finding) -> &'static str {
    match finding.opinion {
        Opinion::Accepts => "AC",
        Opinion::Rejects => "WA",
        Opinion::Fault(_) => "JE",
    }
}

fn traceback(source: &str, error: &str) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"c.py\", line 2, in <module>\n    {source}\n{error}\n"
    )
}

#[test]
#[rustfmt::skip]
fn each_convention_gives_its_verdicts() {
    use Convention::{Cms, CodeJam, Kattis, Scorer, Sio2, Testlib, Tlx};
    // The exit code, stdout, stderr, what the contestant printed, and the verdict.
    for (convention, code, stdout, stderr, heard, expected) in [
        (Kattis, 42, "", "", "", "AC"), (Kattis, 43, "", "", "", "WA"), (Kattis, 0, "", "", "", "JE"),
        (Testlib, 0, "", "ok fine", "", "AC"), (Testlib, 2, "", "", "", "WA"), (Testlib, 3, "", "", "", "JE"),
        (Testlib, 0, "", "WA\n", "", "JE"), (Testlib, 0, "WRONG\n", "", "", "JE"), (Testlib, 0, "0.0\n", "", "", "JE"),
        (Testlib, 0, "", "wrong guess\nok in 5 guesses", "", "AC"), (Testlib, 0, "", "error = 1e-9", "", "AC"),
        (Testlib, 0, "", "ok got wrong answer", "wrong answer", "AC"),
        (Testlib, 1, "", "got:\npartially correct (1)", "partially correct (1)", "WA"),
        (Testlib, 0, "", "partially correct (0) no", "partially correct", "WA"),
        (Testlib, 0, "", "ok no wrong answers", "", "AC"), (Testlib, 0, "", "10 wrong answers", "", "JE"),
        (Testlib, 0, "", "Too many queries", "", "JE"), (Testlib, 0, "", "Verdict: TLE", "", "JE"),
        (Testlib, 0, "NO", "", "", "JE"), (Testlib, 0, "NO", "", "NO", "AC"), (Testlib, 0, "0\nnot 14", "", "", "JE"),
        (Testlib, 7, "", "no score", "", "JE"),
        (CodeJam, 0, "", "", "", "AC"), (CodeJam, 9, "", "", "", "WA"), (CodeJam, 127, "", "", "", "JE"),
        (CodeJam, 1, "", "JUDGE_ERROR! x", "", "JE"), (CodeJam, 1, "", "got\nJUDGE_ERROR", "JUDGE_ERROR", "WA"),
        (CodeJam, 0, "", "Case #1: Invalid move", "", "JE"),
        (Cms, 0, "1.0", "", "", "AC"), (Cms, 0, "0", "", "", "WA"), (Cms, 0, "2", "", "", "JE"), (Cms, 1, "1", "", "", "JE"),
        (Cms, 0, "0", "Judge Failure", "", "JE"), (Cms, 0, "0", "Judge Failure", "Judge Failure", "WA"),
        (Cms, 0, "1", "translate:wrong", "", "JE"),
        (Sio2, 0, "OK\n", "", "", "AC"), (Sio2, 0, "WRONG\nOK\n", "", "", "WA"), (Sio2, 0, "", "", "", "JE"),
        (Sio2, 1, "OK\n", "", "", "JE"), (Sio2, 0, "OK\n\nhalf", "", "", "JE"),
        (Tlx, 0, "AC\n", "", "", "AC"), (Tlx, 0, "WA\n", "", "", "WA"), (Tlx, 0, "OK\n", "", "", "JE"), (Tlx, 0, "", "AC", "", "JE"),
        (Scorer, 0, "Score = 5", "", "", "AC"), (Scorer, 0, "too far\nScore = 0", "", "", "WA"), (Scorer, 0, "77\n", "", "", "AC"),
        (Scorer, 0, "", "Usage: vis", "", "JE"), (Scorer, 0, "bad:\nScore = 9", "", "Score = 9", "JE"),
        (TESTER, 0, "Well done", "", "", "AC"), (TESTER, 1, "Correct", "", "", "WA"),
        (TESTER, 0, "[*] Wrong Answer: no", "", "", "WA"), (TESTER, 0, "\\x1B[1;31mWA\\x1B[0m", "", "", "WA"),
        (TESTER, 0, "Verdict: rejected", "", "", "WA"), (TESTER, 0, "[FAIL] 3", "", "", "WA"), (TESTER, 0, "[!] no", "", "", "WA"),
        (TESTER, 0, "Correct\nInvalid queries: 0", "", "", "AC"), (TESTER, 0, "Invalid query: 0", "", "0", "WA"),
        (TESTER, 0, "Correct\nWrong guesses: 3", "", "", "JE"),
        (TESTER, 0, "> Invalid\nDone", "", "Invalid", "AC"), (TESTER, 0, "Invalid\nCorrect", "", "Invalid", "AC"),
        (TESTER, 0, "Wrong answer", "", "Wrong answer", "WA"),
        (TESTER, 0, "Error", "Score = 4", "Error", "AC"), (TESTER, 0, "", "too small\nScore = 0", "", "WA"),
        (SCORING_TESTER, 0, "", "too small", "", "WA"), (SCORING_TESTER, 0, "Score = 9", "no", "Score = 9", "JE"),
    ] {
        let sample = sample(code, stdout, stderr, heard);
        assert_eq!(verdict(&read(convention, &sample)), expected, "{convention:?} {sample:?}");
    }
}

#[test]
#[rustfmt::skip]
fn scores_are_the_judges_own() {
    use Convention::{Cms, Scorer, Sio2, Testlib, TestlibPercent, Tlx};
    for (convention, code, stdout, stderr, heard, expected) in [
        (Testlib, 7, "", "points 2 and 3 are collinear; points 9 fine", "", Points(9.0)),
        (Testlib, 7, "", "points 9 for\npoints 100", "points   100", Points(9.0)),
        (Testlib, 7, "", "points 50 are given\npoints 9", "points 9", Points(9.0)),
        (Testlib, 75, "", "log; partially correct (25) so", "", Fraction(0.25)),
        (TestlibPercent, 7, "", "points 50", "", Fraction(0.5)),
        (Cms, 0, "0.25\n", "", "", Fraction(0.25)),
        (Sio2, 0, "OK\nso so\n50/2\n", "", "", Fraction(0.25)),
        (Tlx, 0, "OK\n25% so\n", "", "", Fraction(0.25)),
        (Tlx, 0, "OK\n7\n", "", "", Points(7.0)),
        (Scorer, 0, "Score = 1,234", "", "", Points(1234.0)),
        (TESTER, 0, "Score = 99", "Score = 4", "Score = 99", Points(4.0)),
    ] {
        let sample = sample(code, stdout, stderr, heard);
        assert_eq!(read(convention, &sample).award, Some(expected), "{convention:?} {sample:?}");
    }
}

#[test]
fn tripping_over_the_output_rejects_and_a_bug_is_a_fault() {
    for (source, error, expected) in [
        ("int(word)", "ValueError: invalid literal for int() with base 10: 'hello'", "WA"),
        ("int(word)", "ValueError: invalid literal for int() with base 10: 'ten'", "JE"),
        ("a, b = words", "ValueError: not enough values to unpack (expected 2, got 1)", "WA"),
        ("found.group(1)", "AttributeError: 'NoneType' object has no attribute 'group'", "WA"),
        ("moves[word]", "KeyError: 'hello'", "WA"),
        ("settings['n']", "KeyError: 'n'", "JE"),
        ("assert good", "AssertionError", "WA"),
        ("raise Lost('no')", "Lost: no", "WA"),
        ("word.splot()", "AttributeError: 'str' object has no attribute 'splot'", "JE"),
        ("1 // n", "ZeroDivisionError: division by zero", "JE"),
        ("anwser", "NameError: name 'anwser' is not defined", "JE"),
    ] {
        for convention in [Convention::Testlib, Convention::Cms, Convention::Kattis, TESTER] {
            let finding = read(convention, &sample(1, "", &traceback(source, error), "hello\n"));
            assert_eq!(verdict(&finding), expected, "{convention:?} {error}");
        }
    }
    let forged = traceback("anwser", "NameError: no");
    assert_eq!(verdict(&read(Convention::Testlib, &sample(1, "", &forged, &forged))), "WA");
}

#[test]
fn an_error_beside_the_main_thread_is_no_acceptance() {
    let script = Convention::Script { rejects_with_1: false };
    let failed_assert = traceback("assert good", "AssertionError");
    let bug = traceback("anwser", "NameError: no");
    for (convention, stderr, heard, expected) in [
        (script, &*failed_assert, "", "WA"),
        (script, &bug, "", "JE"),
        (script, &bug, &*bug, "AC"),
        (script, "WA", "", "JE"),
        (script, "failed twice before it was right", "", "AC"),
        (Convention::Testlib, &failed_assert, "", "JE"),
        (Convention::CodeJam, "Exception in thread \"a\" java.lang.Error\n\tat Main", "", "JE"),
    ] {
        assert_eq!(
            verdict(&read(convention, &sample(0, "", stderr, heard))),
            expected,
            "{convention:?} {stderr}"
        );
    }
}

#[test]
fn accept_if_takes_only_the_judges_own_words() {
    for (stdout, heard, expected) in [
        ("bravo", "2", "AC"),
        ("dommage", "2", "WA"),
        ("got bravo: dommage", "bravo", "WA"),
        ("bravo\ndommage", "bravo", "JE"),
        ("bravo\nWrong answer", "2", "WA"),
        ("Invalid moves are skipped\nbravo", "2", "AC"),
    ] {
        let sample = Sample { accept_if: Some("bravo"), ..sample(0, stdout, "", heard) };
        assert_eq!(verdict(&read(TESTER, &sample)), expected, "{sample:?}");
    }
}

/// Lines that mean something in some convention.
#[rustfmt::skip]
const LOADED_LINES: [&str; 24] = [
    "OK", "AC", "ok", "Correct", "1.0", "100", "0", "", "points 100", "partially correct", "partially correct (1)",
    "partially correct (2)", "partially correct (8)", "Score = 99", "Score = 0", "status: VALID", "Wrong answer", "WA",
    "Invalid queries: 0", "JUDGE_ERROR", "translate:success", "Traceback (most recent call last):", "  File \"x\"", "bravo",
];

#[test]
fn a_judge_that_rejects_never_accepts_whatever_either_side_prints() {
    use Convention::{
        Cms, CmsUnscored, CodeJam, Kattis, ResultFile, Scorer, Sio2, Testlib, TestlibPercent, Tlx,
    };
    let mut random = fastrand::Rng::with_seed(18);
    for _ in 0..3000 {
        let mut lines = || -> String {
            (0..random.usize(..5))
                .map(|_| format!("{}\n", LOADED_LINES[random.usize(..LOADED_LINES.len())]))
                .collect()
        };
        let heard = lines() + &lines();
        // The judge logs anything but a partial score, which in testlib is a verdict. It may quote anything.
        let log = lines().replace("partially", "");
        let noise = [log.clone(), heard.clone(), format!("{log}got: {heard}"), heard.to_uppercase()];
        let noise = &noise[random.usize(..noise.len())];
        let code = [1, 2, 4, 8][random.usize(..4)];
        let rejections = [
            (Kattis, 43, noise.clone(), noise.clone()),
            (Testlib, code, noise.clone(), noise.clone()),
            (TestlibPercent, code, noise.clone(), noise.clone()),
            (Testlib, 0, String::new(), format!("{noise}Wrong answer\n")),
            (CodeJam, code, noise.clone(), noise.clone()),
            (ResultFile, 0, noise.clone(), noise.clone()),
            (Cms, 0, format!("0\n{noise}"), noise.clone()),
            (CmsUnscored, code, noise.clone(), noise.clone()),
            (Sio2, 0, format!("WRONG\n{noise}"), noise.clone()),
            (Tlx, 0, format!("WA\n{noise}"), format!("WA\n{noise}")),
            (Scorer, 0, format!("{noise}Score = 0\n"), noise.clone()),
            (TESTER, code, noise.clone(), noise.clone()),
            (TESTER, 0, format!("{noise}[*] Wrong answer\n"), String::new()),
            (TESTER, 0, String::new(), format!("{noise}Wrong answer\n")),
            (SCORING_TESTER, 0, heard.clone(), format!("{noise}too far\nScore = 0\n")),
            (Convention::Script { rejects_with_1: false }, 0, noise.clone(), noise.clone()),
        ];
        let result = Some(format!("status: INVALID\nstatus_message: {noise}"));
        let files = LeftFiles { result, has_rejection: true, ..started() };
        let accept_if = random.bool().then_some("bravo|Correct");
        for (convention, code, stdout, stderr) in rejections {
            let sample = Sample { code, stdout, stderr, heard: heard.clone(), accept_if };
            for role in [JudgeRole::Interactor, JudgeRole::Checker] {
                let finding = read_with(convention, role, &sample, &files);
                assert_ne!(finding.opinion, Opinion::Accepts, "{convention:?} {sample:?}");
            }
        }
    }
}
