//! The build cache never changes a verdict.

use crate::support::Desk;

const RUN: &str = "ORAK_CACHE_DIR=cache orak run 9660 --case n1";

/// The entries' folders. A new build has a new one.
fn folders(desk: &Desk) -> String {
    desk.sh("ls -d cache/*/").out
}

#[test]
fn a_change_to_anything_that_went_in_is_built_anew() {
    need!("gcc", "rustc");
    let desk = Desk::new();
    let word = desk.path("my lib/word.h");
    desk.c("beside/a.c", "MAIN puts(\n#include \"../my lib/word.h\"\n);");
    desk.c("full.c", &format!("MAIN puts(\n#include {word:?}\n);"));
    desk.c("nested.c", &format!("MAIN puts(\n#include {:?}\n);", desk.path("my lib/outer.h")));
    desk.put("my lib/outer.h", "#include \"word.h\"");
    desk.put("a.rs", format!("fn main() {{ println!(\"{{}}\", include!({word:?})) }}"));
    desk.put("a.toy", "").put(
        "toy.toml",
        format!("[languages.toy]\nextensions = ['toy']\nbuild = ['cp', {word:?}, 'made']\nrun = ['xargs', '-a', '{{dir}}/made']\n"),
    );
    for arguments in [
        "--allow-read . beside/a.c",
        "--allow-read 'my lib' full.c",
        "--allow-read 'my lib' nested.c",
        "--sandbox off nested.c",
        "--allow-read 'my lib' a.rs",
        "--allow-read 'my lib' --config toy.toml a.toy",
    ] {
        // An edit that keeps the size and the time of the file.
        let write = |text: &str| {
            desk.sh(&format!(
                "echo '\"{text}\"' > 'my lib/word.h'; touch -d 2020-01-01 'my lib/word.h'; sleep 0.05"
            ))
        };
        write("SK");
        desk.sh(&format!("{RUN} {arguments}")).exits(0);
        let built = folders(&desk);
        desk.sh(&format!("{RUN} {arguments}")).exits(0);
        assert_eq!(folders(&desk), built, "{arguments} was not cached");
        write("CY");
        desk.sh(&format!("{RUN} {arguments}")).exits(1).stdout_has("WA");
    }
}

#[test]
fn a_file_of_flags_is_an_input_too() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", "puts(WORD);");
    desk.put(
        "c.toml",
        format!(
            "[languages.c]\nbuild = ['gcc', '@{}', '{{sources}}', '-o', 'main']\n",
            desk.path("flags").display()
        ),
    );
    for (word, code) in [("SK", 0), ("CY", 1)] {
        desk.put("flags", format!("'-DWORD=\"{word}\"'"));
        desk.sh(&format!("sleep 0.05; {RUN} a.c --config c.toml --sandbox off")).exits(code);
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    need!("gcc");
    let desk = Desk::new();
    desk.c("a.c", r#"puts("SK");"#).sh(&format!("{RUN} a.c")).exits(0);
    for damage in [
        "truncate -s 5000 cache/*/main",
        "sed -i 's/SK\\x00/CY\\x00/' cache/*/main",
        "chmod -x cache/*/main",
        "rm cache/*/main",
        "rm -r cache/*/",
        "for entry in cache/*/main; do rm $entry; mkfifo $entry; done",
        "truncate -s 30 cache/*.json",
    ] {
        desk.sh(damage).exits(0);
        desk.sh(&format!("{RUN} a.c")).exits(0);
    }
}

#[test]
fn the_cache_drops_its_oldest_builds_and_nothing_else() {
    let desk = Desk::new();
    desk.put("orak.toml", "[languages.toy]\nextensions = ['toy']\nbuild = ['truncate', '-s', '1M', 'large']\nrun = ['echo', 'SK']\n");
    let strangers =
        ["cache/failures/a/1.jsonl", "cache/0123456789abcdef0123456789abcdef.jsonl", "cache/notes"];
    strangers.iter().for_each(|name| _ = desk.put(name, "kept"));
    desk.put("used.toy", "used").sh(&format!("{RUN} used.toy")).exits(0);
    let used = desk.sh("ls -d cache/*-*/").out;
    for round in 0..8 {
        desk.put("a.toy", round.to_string())
            .sh(&format!("ORAK_CACHE_MIB=4 {RUN} -j1 used.toy a.toy"))
            .exits(0);
    }
    let left: usize = desk.sh("ls cache/*/large | wc -l").out.trim().parse().unwrap();
    assert!((2..=3).contains(&left), "{left}");
    assert!(folders(&desk).contains(&used));
    assert!(strangers.iter().all(|name| desk.read(name) == "kept"));
    // A build that is in use stays, however small the cache is.
    desk.c("b.c", r#"puts("SK");"#)
        .put("c.toy", "c")
        .sh(&format!("ORAK_CACHE_MIB=0 {RUN} b.c c.toy"))
        .exits(0);
    desk.sh(&format!("ORAK_CACHE_MIB=lots {RUN} a.toy")).stdout_has("ORAK_CACHE_MIB is `lots`");
}
