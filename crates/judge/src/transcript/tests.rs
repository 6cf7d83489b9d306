use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::builtin::Builtin;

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
            limits: Some(Builtin::Eggs.limits()),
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
        let (original, mut typed) = (transcript(&speeches), Vec::new());
        original.write_interaction(&mut typed).unwrap();
        let again = Transcript::read(&typed[..]).unwrap();
        for side in [Side::Judge, Side::Contestant] {
            assert_eq!(words(&again, side), words(&original, side));
        }
    });
}

#[test]
fn a_mangled_file_gives_a_ruling_or_a_line() {
    for_all(vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..4), |edits| {
        let mut bytes = written(&sample());
        for (place, byte) in edits {
            let index = place.index(bytes.len());
            bytes[index] = byte;
        }
        if let Err(error) = Transcript::read(&bytes[..]).and_then(|read| Builtin::Eggs.review(read)) {
            assert!(error.to_string().starts_with("line "), "{error}");
        }
    });
}
