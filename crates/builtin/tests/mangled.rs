//! A damaged transcript gives a ruling or names a line, and never a panic.

use orak_builtin::Builtin;
use orak_model::transcript::Transcript;

const GAME: &str = "<4\n>late\n>3\n<2\n>4\n";

#[test]
fn every_changed_byte_gives_a_ruling_or_a_line() {
    let mut whole = Vec::new();
    let typed = Transcript::read(GAME.as_bytes()).unwrap();
    let played = Builtin::Eggs.review(typed).unwrap();
    let recorded = Some((played.ruling.verdict, played.ruling.message()));
    Transcript { recorded, ..played.transcript }.write_jsonl(&mut whole).unwrap();
    for place in 0..whole.len() {
        for byte in *b"0129-\"\\\n {x\0\xFF" {
            let mut bytes = whole.clone();
            bytes[place] = byte;
            if let Err(error) = Transcript::read(&bytes[..]).and_then(|read| Builtin::Eggs.review(read)) {
                assert!(error.to_string().starts_with("line "), "{error}");
            }
        }
    }
}
