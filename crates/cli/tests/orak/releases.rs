//! What users stored with an earlier release opens whole. `fixtures/releases` holds files that each
//! release wrote, beside the problems that they are about. They are never edited or written again.

use serde_json::Value;

use crate::support::{Desk, list, text};

/// Each transcript, the flags that name its problem, and a source that wins its game.
const TRANSCRIPTS: [(&str, &str, &str); 7] = [
    ("echo/lost.jsonl", "--judge echo/judge.py", "echo/accepted/repeats.c"),
    ("echo/won.jsonl", "--judge echo/judge.py", "echo/accepted/repeats.c"),
    ("echo/highest.jsonl", "--judge echo/judge.py", "echo/accepted/repeats.c"),
    ("echo/shrunk.jsonl", "--judge echo/judge.py", "echo/accepted/repeats.c"),
    ("echo-cpp/lost.jsonl", "--judge echo-cpp/judge.cpp", "echo-cpp/accepted/repeats.c"),
    ("transcripts/generated.jsonl", "--problem double", "double/submissions/accepted/doubles.c"),
    ("transcripts/processes.jsonl", "--problem chain", "chain/solution/right.py"),
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("releases/0.1.0/.", "").sh("mv orak.toml recipes.toml").exits(0);
    desk
}

fn lines_of(desk: &Desk, transcript: &str) -> Vec<Value> {
    desk.read(transcript).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn said_by_judge(lines: &[Value]) -> String {
    lines.iter().filter(|line| line["type"] == "judge").map(|line| text(&line["text"])).collect()
}

/// Fails unless every value of `stored` is in `read`, at the same place. `read` may have more fields.
#[track_caller]
fn assert_holds_all_of(read: &Value, stored: &Value, place: &str) {
    match stored {
        Value::Object(fields) => {
            for (name, field) in fields {
                assert_holds_all_of(&read[name], field, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(read.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_holds_all_of(&read[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(read, stored, "{place}"),
    }
}

#[test]
fn a_transcript_shows_all_its_dialogue_and_stderr() {
    let desk = desk();
    for (transcript, ..) in TRANSCRIPTS {
        let shown = desk.sh(&format!("orak show {transcript}")).exits(0).out;
        for line in lines_of(&desk, transcript) {
            let stderr_lines = line["stderr_lines"].as_array().into_iter().flatten().map(|own| &own["text"]);
            let texts = [&line["case"], &line["text"], &line["message"]].into_iter().chain(stderr_lines);
            for words in texts.filter_map(Value::as_str).flat_map(str::lines) {
                assert!(shown.contains(words), "{transcript}: no {words:?} in\n{shown}");
            }
        }
    }
}

#[test]
fn a_transcript_replays_to_its_verdict_and_deals_the_same_game_to_a_mended_source() {
    need!("gcc", "g++", "python3");
    let desk = desk();
    for (transcript, problem, mended) in TRANSCRIPTS {
        let stored = lines_of(&desk, transcript);
        let replayed = desk.json(&format!("replay {transcript} {problem}")).result();
        assert_eq!(replayed["verdict"], stored.last().unwrap()["verdict"], "{transcript}: {replayed}");

        let against = format!("replay {transcript} {problem} --against {mended} --record again");
        let result = desk.json(&against).exits(0).result();
        let played = lines_of(&desk, text(&result["cases"][0]["transcript"]));
        assert_eq!(said_by_judge(&played), said_by_judge(&stored), "{transcript}");
        assert_eq!(played[0]["input"], stored[0]["input"], "{transcript}");
    }
}

#[test]
fn a_generated_test_is_made_again_from_its_draws() {
    need!("gcc", "python3");
    let desk = desk();
    desk.sh("rm transcripts/generated.{in,ans}").exits(0);
    desk.json(
        "replay transcripts/generated.jsonl --problem double --generator double/generators/number.py \
         --against double/submissions/wrong_answer/one_byte.c",
    )
    .gives(&[("one_byte.c", "WA", "expected `256`")]);
}

#[test]
fn a_report_is_read_without_losing_a_field_and_becomes_every_other_form() {
    let desk = desk();
    for name in ["checked", "compared", "earlier", "explored", "shrunk"] {
        let stored = serde_json::from_str(&desk.read(&format!("reports/{name}.json"))).unwrap();
        let forms = "--html r.html --csv r.csv --markdown r.md --junit r.xml";
        let ran = desk.json(&format!("merge reports/{name}.json {forms}"));
        assert!(ran.code < 2, "{}", ran.err);
        assert_holds_all_of(&ran.report(), &stored, name);
    }
}

#[test]
fn shards_merge_into_their_scores_and_evidence() {
    let report = desk().json("merge reports/shard-1.json reports/shard-2.json").exits(1).report();
    let scores: Vec<_> = list(&report["results"]).iter().map(|result| result["score"].as_f64()).collect();
    assert_eq!(scores, [Some(100.0), Some(30.0)]);
    assert_eq!(report["results"][1]["evidence"]["input"], "900\n");
    assert_eq!(report["results"][1]["groups"][2]["name"], "secret/large");
}

#[test]
fn a_report_is_a_baseline_for_a_new_run() {
    need!("gcc");
    let desk = desk();
    desk.put("class/kim.c", desk.read("double/submissions/accepted/doubles.c"))
        .put("class/lee.c", desk.read("double/submissions/wrong_answer/one_byte.c"));
    let same = desk.json("run double class --baseline reports/earlier.json").exits(0).report();
    assert_eq!(same["baseline"]["still_failing"][0]["submission"], "class/lee.c");
    assert_eq!(same["baseline_details"]["failing_differently"][0], Value::Null);

    let swapped = desk.json("run double class --baseline reports/compared.json").exits(1).report();
    assert_eq!(swapped["baseline"]["broke"][0]["submission"], "class/lee.c");
    assert_eq!(swapped["baseline"]["fixed"][0]["submission"], "class/kim.c");
}

#[test]
fn a_configuration_still_gives_its_recipe() {
    let desk = desk();
    let result = desk
        .put("a.sh", "echo $WINNER")
        .json("run 9660 a.sh --case n1 --config recipes.toml")
        .exits(0)
        .result();
    assert_eq!(result["language"], "shell");
    assert_eq!(result["limits"]["time_ms"], 5000);
}
