use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

fn transcript(speeches: &[(bool, Vec<u8>, u32)]) -> Transcript {
    let mut dialogue = Dialogue::default();
    for ((judge, bytes, micros), line) in speeches.iter().zip(2..) {
        dialogue.push(Speech {
            side: if *judge { Side::Judge } else { Side::Contestant },
            bytes,
            micros: *micros,
            line,
        });
    }
    Transcript {
        header: Header {
            problem: "28697".into(),
            seed: u64::MAX,
            limits: Some(Limits { time_ms: 1000, memory_mib: 1024, output_mib: 8 }),
            ..Header::default()
        },
        passes: vec![Pass::new(dialogue, ProcessEnd::clean())],
        recorded: Some((Verdict::Ac, String::new())),
    }
}

fn written(transcript: &Transcript) -> Vec<u8> {
    let mut bytes = Vec::new();
    transcript.write_jsonl(&mut bytes).unwrap();
    bytes
}

fn sample() -> Transcript {
    transcript(
        &[(true, "4\n"), (false, "late\n3\n"), (true, "2\n"), (false, "4\n")]
            .map(|(judge, text)| (judge, text.into(), 7)),
    )
}

#[test]
fn every_cut_is_noticed() {
    let whole = written(&sample());
    for length in 0..whole.len() - 1 {
        let error = Transcript::read(&whole[..length]).unwrap_err().to_string();
        assert!(error.starts_with("line "), "{length}: {error}");
    }
}

fn for_all<S: Strategy>(values: S, holds: impl Fn(S::Value)) {
    let config = Config {
        rng_seed: RngSeed::Fixed(28697),
        failure_persistence: None,
        cases: 1000,
        ..Config::default()
    };
    let test = |value| {
        holds(value);
        Ok(())
    };
    TestRunner::new(config).run(&values, test).unwrap();
}

#[test]
fn any_bytes_survive_the_round_trip() {
    for_all(vec((any::<bool>(), vec(any::<u8>(), 1..12), any::<u32>()), 0..8), |speeches| {
        let original = transcript(&speeches);
        assert_eq!(Transcript::read(&written(&original)[..]).unwrap(), original);
    });
}

fn words(transcript: &Transcript, side: Side) -> Vec<String> {
    let text = String::from_utf8(transcript.last_pass().dialogue.all_of(side)).unwrap();
    text.split_whitespace().map(String::from).collect()
}

#[test]
fn the_interaction_form_keeps_each_sides_words() {
    let speech = "[a3 \t\r\n]{0,5}[a3][ \n]?".prop_map(String::into_bytes);
    for_all(vec((any::<bool>(), speech, Just(0)), 1..8), |speeches| {
        let original = transcript(&speeches);
        let mut typed = Vec::new();
        original.write_interaction(&mut typed).unwrap();
        let again = Transcript::read(&typed[..]).unwrap();
        for side in [Side::Judge, Side::Contestant] {
            assert_eq!(words(&again, side), words(&original, side));
        }
    });
}

#[test]
fn passes_with_endings_stderr_and_draws_survive_the_round_trip() {
    let ending = (any::<Option<i32>>(), ".{0,8}", 0..9999u32).prop_map(|(exit_code, stderr, time)| {
        ProcessEnd { exit_code, stderr, cpu_ms: f64::from(time) / 8.0, ..ProcessEnd::default() }
    });
    let passes = vec((ending.clone(), prop::option::of(ending), vec(".{0,5}", 0..3)), 1..4);
    for_all((passes, prop::option::of("[0-9 ]{1,20}")), |(passes, draws)| {
        let mut original = transcript(&[]);
        original.header.draws = draws;
        original.passes.clear();
        for (end, judge_end, notes) in passes {
            let mut pass = Pass { end, judge_end, ..Pass::default() };
            pass.dialogue
                .add_stderr(notes.into_iter().map(|text| StderrLine::new(Side::Judge, Duration::ZERO, text)));
            original.passes.push(pass);
        }
        assert_eq!(Transcript::read(&written(&original)[..]).unwrap(), original);
    });
}

#[test]
fn any_file_is_read_or_refused_at_one_of_its_lines() {
    let typed = "([<>{]|---|[a1 ]|\r?\n|\u{FEFF}|돌|\\x00){0,30}".prop_map(String::into_bytes);
    for_all(prop_oneof![typed, vec(any::<u8>(), 0..40)], |bytes| match Transcript::read(&bytes[..]) {
        Ok(read) => assert!(!read.passes.is_empty()),
        Err(error) => {
            let line = error.downcast_ref::<Damage>().unwrap().line as usize;
            assert!(line <= 1 + bytes.iter().filter(|byte| b"\r\n".contains(byte)).count(), "{error}");
        }
    });
}

/// Passes of a typed dialogue, each line with its marker.
fn typed_passes() -> impl Strategy<Value = Vec<Vec<String>>> {
    vec(vec("[<>][a-z0-9?!-]{1,4}( [a-z돌]{1,3})?", 1..6), 1..4)
}

fn typed_text(passes: &[Vec<String>]) -> String {
    passes.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("---\n")
}

#[test]
fn a_typed_dialogue_reads_the_same_however_it_was_saved() {
    let newline = prop::sample::select(vec!["\n", "\r\n", "\r", " \n\n", "\n\t"]);
    for_all(
        (typed_passes(), newline, any::<[bool; 3]>()),
        |(passes, newline, [is_spaced, is_marked, is_wide])| {
            let plain = typed_text(&passes);
            let mut text = plain.replace('\n', newline);
            if is_spaced {
                text = text.replace('<', "<\u{A0}").replace('>', ">  ");
            }
            if is_marked || is_wide {
                text.insert(0, '\u{FEFF}');
            }
            let bytes = if is_wide {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            } else {
                text.into_bytes()
            };
            let mut again = Vec::new();
            Transcript::read(&bytes[..]).unwrap().write_interaction(&mut again).unwrap();
            assert_eq!(String::from_utf8(again).unwrap(), plain);
        },
    );
}

#[test]
fn an_edited_line_is_found_only_if_it_is_the_judges() {
    for_all((typed_passes(), any::<prop::sample::Index>()), |(mut passes, place)| {
        let read = |passes: &[Vec<String>]| Transcript::read(typed_text(passes).as_bytes()).unwrap().passes;
        let recorded = read(&passes);
        let mut lines: Vec<&mut String> = passes.iter_mut().flatten().collect();
        let index = place.index(lines.len());
        lines[index].push('X');
        let edited = lines[index].strip_prefix('<').map(String::from);
        for replayer in [Replayer::Record, Replayer::Program] {
            let found = JudgeDifference::find(&recorded, &read(&passes), replayer);
            assert_eq!(found.map(|difference| difference.now.unwrap().text), edited);
        }
    });
}
