//! Whole outputs for the sources in `fixtures`: the status, stdout and stderr. Each shows another way to fail.
//!
//! After a deliberate change of the output, run the failing tests and then `cargo insta review`.

use insta::internals::SettingsBindDropGuard;
use insta_cmd::assert_cmd_snapshot;

use crate::support::Desk;

/// What varies between runs or machines, each with its replacement.
const FILTERS: &[(&str, &str)] = &[
    // The scoreboard's two columns of measurements, with the padding that depends on them.
    (r"  +(\d+ ms +[\d.]+ MiB|- +-)  ", "  [USAGE]  "),
    (r" \(close to the time limit\)", ""),
    (r#" time="[\d.]+""#, r#" time="[TIME]""#),
    (r#"("(cpu_ms|wall_ms|memory_kib|plan|landlock|namespaces|tracing)": )[^,\n]+"#, "$1[VARIES]"),
    // When these lines of progress come, and in which order, depends on the machine's speed.
    (r"progress: .*\n|note: .*; shrinking it\n", ""),
    (r"-[0-9a-f]{12}/", "-[HASH]/"),
    (r"warning: this host .*\n", ""),
    (r#"(?s)"warnings": \[(\s*"this host[^\n]*)+\s*\]"#, r#""warnings": []"#),
    // Only a run with an empty cache says this.
    (r"note: .* so orak first times .*\n", ""),
    // The words of compilers and of Python change with their versions.
    (r"\w+\.c:\d+:\d+: error: .*(\n +\|.*)*", "[COMPILER'S ERROR]"),
    (r"ZeroDivisionError: [a-z ]+", "ZeroDivisionError"),
    (r"(\| Traceback).*(\n +\|.*)*", "$1 [...]"),
    // One right program moves at random, so any of its long games may be the longest.
    (r"at most \d{4} exchanges \(case [^)]+\)", "[THE LONGEST GAME]"),
    // A guess that is sent while the interactor exits may or may not be recorded.
    (r"(out of guesses\n\n *last exchanges .*:)(\n +[<>&.].*)+", "$1 [VARIES]"),
];

/// For the snapshots of several failures. Those of a single one show the commands.
const COMMANDS: (&str, &str) = (r"repeat: .*\n +show: .*\n +replay: .*", "[COMMANDS]");

pub(crate) fn filtered(more: &[(&str, &str)]) -> SettingsBindDropGuard {
    let mut settings = insta::Settings::clone_current();
    for (pattern, replacement) in FILTERS.iter().chain(more) {
        settings.add_filter(pattern, *replacement);
    }
    settings.bind_to_scope()
}

fn desk_with(fixture: &str) -> Desk {
    let desk = Desk::new();
    desk.copy(&format!("{fixture}/."), "");
    desk
}

#[test]
fn each_way_to_lose_the_egg_game_is_explained() {
    need!("gcc");
    let _filters = filtered(&[COMMANDS]);
    let sources = "always_first.c counts_from_zero.c plays_on_in_large_odd_rings.c shouts_at_any_even.c";
    let line = format!("orak run 28697 {sources}");
    assert_cmd_snapshot!(desk_with("28697/wrong_answer").command(&line), @"
    success: false
    exit_code: 1
    ----- stdout -----
    always_first.c: wrong answer on 28697, case n3/patient
      you chose `first` where `late` would have won
      n = 3 is odd, so whoever shouts after egg 1 wins

      last exchanges (< judge, > contestant):
        < 3       3 baskets
        > first   <-- this lost; `late` would have won
        > 1       egg 1, unsafe
        < orakGo

      [COMMANDS]

    counts_from_zero.c: wrong answer on 28697, case n4/every
      your egg 2 in basket 2 made the position unsafe; basket 3 would have kept it safe
      the swaps of stage 3 carry egg 2 to place 4, between egg 1 and a later egg: an ordered triple

      last exchanges (< judge, > contestant):
        < 4       4 baskets
        > late    Jooyoung puts egg 1 into basket 1
        > 2       egg 2, unsafe  <-- this lost; `3` would have won
        < orakGo

      [COMMANDS]

    plays_on_in_large_odd_rings.c: wrong answer on 28697, case n101/patient
      n = 101 is odd, so the position was unsafe from egg 1 on; you placed egg 2 where `orakGo` would have won
      no ring of odd size survives stage 3

      last exchanges (< judge, > contestant):
        < 101     101 baskets
        > late    Jooyoung puts egg 1 into basket 1
        > 3       egg 2  <-- this lost; `orakGo` would have won
        < orakGo

      [COMMANDS]

    shouts_at_any_even.c: wrong answer on 28697, case n4/every-1
      you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win
      as the adjuster, Jooyoung fills the ring so that it survives stage 3

      last exchanges (< judge, > contestant):
        < 4       4 baskets
        > late    Jooyoung puts egg 1 into basket 1
        > 3       egg 2
        < 2       egg 3
        > orakGo  <-- this lost; `4` would have won

      [COMMANDS]

    WA  28697  always_first.c  [USAGE]  you chose `first` where `late` would have won
    WA  28697  counts_from_zero.c  [USAGE]  your egg 2 in basket 2 made the position unsafe; basket 3 would have kept it safe
    WA  28697  plays_on_in_large_odd_rings.c  [USAGE]  n = 101 is odd, so the position was unsafe from egg 1 on; you placed egg 2 where `orakGo` would have won
    WA  28697  shouts_at_any_even.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win

    4 rejected.

    ----- stderr -----
    ");
}

#[test]
fn each_way_to_stall_in_the_egg_game_is_explained() {
    need!("gcc");
    let _filters = filtered(&[COMMANDS]);
    assert_cmd_snapshot!(desk_with("28697/idleness_limit_exceeded").command("orak run 28697 *"), @"
    success: false
    exit_code: 1
    ----- stdout -----
    never_flushes.c: idleness limit exceeded on 28697, case n4/every
      you did not flush: `late` was still in your output buffer while you waited for input
      it was your turn to print `first` or `late`
      hint: call fflush(stdout) after each line

      last exchanges (< judge, > contestant):
        < 4       4 baskets

      [COMMANDS]

    omits_the_newline.c: idleness limit exceeded on 28697, case n4/every
      you printed `3` with no newline after it, so Jooyoung cannot tell that the word is complete

      last exchanges (< judge, > contestant):
        < 4       4 baskets
        > late    Jooyoung puts egg 1 into basket 1

      [COMMANDS]

    waits_for_egg_1.c: idleness limit exceeded on 28697, case n4/every
      you waited for input, but it was your turn to place egg 2 or shout
      after `late`, egg 1 is in basket 1 and nothing is sent about it
      hint: if you had printed a move, it never arrived; call fflush(stdout) after each line

      last exchanges (< judge, > contestant):
        < 4       4 baskets
        > late    Jooyoung puts egg 1 into basket 1

      [COMMANDS]

    ILE  28697  never_flushes.c  [USAGE]  you did not flush: `late` was still in your output buffer while you waited for input
    ILE  28697  omits_the_newline.c  [USAGE]  you printed `3` with no newline after it, so Jooyoung cannot tell that the word is complete
    ILE  28697  waits_for_egg_1.c  [USAGE]  you waited for input, but it was your turn to place egg 2 or shout

    3 rejected.

    ----- stderr -----
    ");
}

#[test]
fn a_lost_egg_game_in_json() {
    need!("gcc");
    let _filters = filtered(&[]);
    let line = "orak run 28697 ignores_swaps.c --case n6/every-1 --json -";
    assert_cmd_snapshot!(desk_with("28697/wrong_answer").command(line), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    {
      "format": "orak-report",
      "version": 1,
      "command": "run",
      "seed": 0,
      "shard": null,
      "complete": false,
      "interrupted": false,
      "narrowed": true,
      "plan": [VARIES],
      "sandbox": {
        "backend": "linux",
        "enabled": true,
        "confined": true,
        "landlock": [VARIES],
        "seccomp": true,
        "namespaces": [VARIES],
        "tracing": [VARIES]
      },
      "warnings": [],
      "errors": [],
      "passed_over": 0,
      "folder": ".",
      "tests": {
        "28697": [
          "n6/every-1"
        ]
      },
      "skipped": [],
      "results": [
        {
          "problem": "28697",
          "submission": "ignores_swaps.c",
          "verdict": "WA",
          "message": "egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won\nthe swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple",
          "cause": "missed shout",
          "complete": false,
          "language": "c",
          "limits": {
            "time_ms": 1000,
            "memory_mib": 1024,
            "output_mib": 4
          },
          "cpu_ms": [VARIES],
          "memory_kib": [VARIES],
          "close_to_limit": false,
          "planned_cases": 1,
          "keep_going": false,
          "counterexample": {
            "n": 6,
            "transcript": ".orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl",
            "shrunk": false
          },
          "game": {
            "n": 6,
            "words": "late 3 2 5 orakGo"
          },
          "commands": {
            "show": "orak show .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl",
            "replay": "orak replay .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl",
            "repeat": "orak replay .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl --against ignores_swaps.c"
          },
          "cases": [
            {
              "name": "n6/every-1",
              "index": 0,
              "verdict": "WA",
              "message": "egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won\nthe swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple",
              "cpu_ms": [VARIES],
              "wall_ms": [VARIES],
              "memory_kib": [VARIES],
              "exchanges": 3,
              "transcript": ".orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl"
            }
          ]
        }
      ]
    }

    ----- stderr -----
    ignores_swaps.c: wrong answer on 28697, case n6/every-1
      egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
      the swaps of stage 3 carry egg 3 to place 6, between egg 1 and a later egg: an ordered triple

      last exchanges (< judge, > contestant):
        < 6       6 baskets
        > late    Jooyoung puts egg 1 into basket 1
        > 3       egg 2
        < 2       egg 3, unsafe
        > 5       egg 4  <-- this lost; `orakGo` would have won
        < orakGo

      repeat: orak replay .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl --against ignores_swaps.c
      show:   orak show .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl
      replay: orak replay .orak/failures/28697/ignores_swaps.c-[HASH]/n6_every-1.jsonl

    WA  28697  ignores_swaps.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won

    1 rejected. Only some cases were asked for: this run is not complete.
    "#);
}

#[test]
fn each_verdict_of_a_batch_problem_is_explained() {
    need!("gcc", "python3");
    let _filters = filtered(&[COMMANDS]);
    let line = "orak run 9660 *_error memory_limit_exceeded wrong_answer/unsigned_int.c";
    assert_cmd_snapshot!(desk_with("9660").command(line), @"
    success: false
    exit_code: 1
    ----- stdout -----
    compile_error/missing_semicolon.c: compile error on 9660
      [COMPILER'S ERROR]

    run_time_error/divides_by_zero.py: run-time error on 9660, case n7
      it exited with code 1: ZeroDivisionError
      its stderr:
      | Traceback [...]

      last exchanges (< judge, > contestant):
        < 7

      [COMMANDS]

    memory_limit_exceeded/table.c: memory limit exceeded on 9660, case n1
      it needed more than the memory limit of 128 MiB

      last exchanges (< judge, > contestant):
        < 1

      [COMMANDS]

    wrong_answer/unsigned_int.c: wrong answer on 9660, case n4294967296
      query 1, n = 4294967296: expected `SK`, but you printed `CY`

      last exchanges (< judge, > contestant):
        < 4294967296
        > CY      <-- the first wrong answer

      [COMMANDS]

    CE   9660  compile_error/missing_semicolon.c  [USAGE]  [COMPILER'S ERROR]
    RE   9660  run_time_error/divides_by_zero.py  [USAGE]  it exited with code 1: ZeroDivisionError
    MLE  9660  memory_limit_exceeded/table.c  [USAGE]  it needed more than the memory limit of 128 MiB
    WA   9660  wrong_answer/unsigned_int.c  [USAGE]  query 1, n = 4294967296: expected `SK`, but you printed `CY`

    4 rejected.

    ----- stderr -----
    ");
}

#[test]
fn an_interactive_packages_failures_are_explained() {
    need!("gcc", "g++");
    let _filters = filtered(&[COMMANDS]);
    let line = "cd guess/submissions; orak run .. *_error *_exceeded wrong_answer";
    assert_cmd_snapshot!(desk_with("packages").command(line), @"
    success: false
    exit_code: 1
    ----- stdout -----
    run_time_error/hoards_memory.c: memory limit exceeded on guess, case sample/1
      it needed more than the memory limit of 64 MiB

      last exchanges (< judge, > contestant):
        < 100

      [COMMANDS]

    time_limit_exceeded/never_flushes.c: idleness limit exceeded on guess, case sample/1
      you did not flush: `50` was still in your output buffer while you waited for input
      hint: call fflush(stdout) after each line

      last exchanges (< judge, > contestant):
        < 100

      [COMMANDS]

    wrong_answer/counts_up.c: wrong answer on guess, case secret/100
      the interactor rejected it: out of guesses

      last exchanges (< judge, > contestant): [VARIES]

      [COMMANDS]

    MLE  guess  run_time_error/hoards_memory.c  [USAGE]  it needed more than the memory limit of 64 MiB
    ILE  guess  time_limit_exceeded/never_flushes.c  [USAGE]  you did not flush: `50` was still in your output buffer while you waited for input
    WA   guess  wrong_answer/counts_up.c  [USAGE]  the interactor rejected it: out of guesses

    3 rejected.

    ----- stderr -----
    ");
}

#[test]
fn a_failure_in_a_later_pass_is_explained() {
    need!("gcc");
    let _filters = filtered(&[]);
    let line = "cp courier/submissions/wrong_answer/* .; orak run courier forgets.c";
    assert_cmd_snapshot!(desk_with("packages").command(line), @"
    success: false
    exit_code: 1
    ----- stdout -----
    forgets.c: wrong answer on courier, case secret/1
      the validator rejected it: that is not the number to send
      this was in pass 2

      the input of pass 2:
        | 2 18

      last exchanges (< judge, > contestant):
        > 18
        --- pass 2
        > 18      <-- the first line that differs from the answer

      repeat: orak replay .orak/failures/courier/forgets.c-[HASH]/secret_1.jsonl --problem courier --against forgets.c
      show:   orak show .orak/failures/courier/forgets.c-[HASH]/secret_1.jsonl
      replay: orak replay .orak/failures/courier/forgets.c-[HASH]/secret_1.jsonl --problem courier

    WA  courier  forgets.c  [USAGE]  the validator rejected it: that is not the number to send

    1 rejected.

    ----- stderr -----
    ");
}

#[test]
fn a_batch_packages_results_in_junit() {
    need!("gcc");
    let _filters = filtered(&[]);
    let line = "cp halve/submissions/*/*.c .; orak run halve halve.c rounds_down.c --junit -";
    assert_cmd_snapshot!(desk_with("packages").command(line), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    <?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="orak" tests="2" skipped="0" failures="1" errors="0">
        <testsuite name="halve" tests="2" skipped="0" errors="0" failures="1">
            <properties>
                <property name="complete" value="true"/>
            </properties>
            <testcase name="halve.c" classname="halve" time="[TIME]"/>
            <testcase name="rounds_down.c" classname="halve" time="[TIME]">
                <failure message="WA: line 1 of the answer: expected `2.5`, but you printed `2`" type="WA">case sample/1

    line 1 of the answer: expected `2.5`, but you printed `2`

    the test&apos;s input:
      | 5

    last exchanges (&lt; judge, &gt; contestant):
      &gt; 2       &lt;-- the first line that differs from the answer

    repeat: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve --against rounds_down.c
    show:   orak show .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl
    replay: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve</failure>
            </testcase>
        </testsuite>
    </testsuites>

    ----- stderr -----
    note: the time limit of halve is 1 s, derived from its submissions; --time-limit sets another
    rounds_down.c: wrong answer on halve, case sample/1
      line 1 of the answer: expected `2.5`, but you printed `2`

      the test's input:
        | 5

      last exchanges (< judge, > contestant):
        > 2       <-- the first line that differs from the answer

      repeat: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve --against rounds_down.c
      show:   orak show .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl
      replay: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve

    AC  halve  halve.c  [USAGE]  passed 2 cases
    WA  halve  rounds_down.c  [USAGE]  line 1 of the answer: expected `2.5`, but you printed `2`

    1 accepted, 1 rejected.
    "#);
}

#[test]
fn a_batch_packages_failure_in_json() {
    need!("gcc");
    let _filters = filtered(&[]);
    let line = "cp halve/submissions/wrong_answer/* .; orak run halve rounds_down.c --json -";
    assert_cmd_snapshot!(desk_with("packages").command(line), @r#"
    success: false
    exit_code: 1
    ----- stdout -----
    {
      "format": "orak-report",
      "version": 1,
      "command": "run",
      "seed": 0,
      "shard": null,
      "complete": true,
      "interrupted": false,
      "narrowed": false,
      "plan": [VARIES],
      "sandbox": {
        "backend": "linux",
        "enabled": true,
        "confined": true,
        "landlock": [VARIES],
        "seccomp": true,
        "namespaces": [VARIES],
        "tracing": [VARIES]
      },
      "warnings": [],
      "errors": [],
      "passed_over": 0,
      "folder": ".",
      "tests": {
        "halve": [
          "sample/1",
          "secret/1"
        ]
      },
      "skipped": [],
      "results": [
        {
          "problem": "halve",
          "submission": "rounds_down.c",
          "verdict": "WA",
          "message": "line 1 of the answer: expected `2.5`, but you printed `2`",
          "complete": true,
          "language": "c",
          "limits": {
            "time_ms": 1000,
            "memory_mib": 2048,
            "output_mib": 8
          },
          "cpu_ms": [VARIES],
          "memory_kib": [VARIES],
          "close_to_limit": false,
          "planned_cases": 2,
          "keep_going": false,
          "counterexample": {
            "transcript": ".orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl",
            "shrunk": false
          },
          "evidence": {
            "input": "5\n",
            "dialogue": [
              {
                "pass": 1,
                "contestant": {
                  "text": "2\n",
                  "wall_ms": [VARIES]
                },
                "failed_line": 1,
                "remark": "<-- the first line that differs from the answer"
              }
            ]
          },
          "commands": {
            "show": "orak show .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl",
            "replay": "orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve",
            "repeat": "orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve --against rounds_down.c"
          },
          "cases": [
            {
              "name": "sample/1",
              "index": 0,
              "verdict": "WA",
              "message": "line 1 of the answer: expected `2.5`, but you printed `2`",
              "cpu_ms": [VARIES],
              "wall_ms": [VARIES],
              "memory_kib": [VARIES],
              "transcript": ".orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl"
            }
          ]
        }
      ]
    }

    ----- stderr -----
    note: the time limit of halve is 1 s, derived from its submissions; --time-limit sets another
    rounds_down.c: wrong answer on halve, case sample/1
      line 1 of the answer: expected `2.5`, but you printed `2`

      the test's input:
        | 5

      last exchanges (< judge, > contestant):
        > 2       <-- the first line that differs from the answer

      repeat: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve --against rounds_down.c
      show:   orak show .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl
      replay: orak replay .orak/failures/halve/rounds_down.c-[HASH]/sample_1.jsonl --problem halve

    WA  halve  rounds_down.c  [USAGE]  line 1 of the answer: expected `2.5`, but you printed `2`

    1 rejected.
    "#);
}
