//! Every report stays valid, and a contestant's text stays text.

use crate::browser::Browser;
use crate::support::{Desk, repository};

const HOSTILE: &str = r#"write(2, "\xff\0\x1b[2J ]]> </script><script>document.title='owned'</script>\n::error::forged\n##[error]x | [a](b) @me\n\xef\xbf\xbe", 104); abort();"#;

fn class() -> Desk {
    let desk = Desk::new();
    desk.c("class/::set-output <b>.c", HOSTILE)
        .c("class/word.c", r#"puts("</script>]]>\"'&\x1b");"#)
        .put("class/broken.c", "#error <img src=x>");
    desk.copy("28697/accepted/lowest_odd.c", "class/right.c")
        .copy("28697/wrong_answer/ignores_swaps.c", "class/kim.c");
    desk
}

#[test]
fn the_schema_holds_for_every_command() {
    need!("gcc");
    let desk = class();
    desk.copy("transcripts", "t")
        .copy("packages/guess", "guess")
        .put("class/huge.c", vec![b' '; 2 << 20])
        .copy("formats/report-1.json", "old.json");
    let schema = std::fs::read_to_string(repository().join("docs/report.schema.json")).unwrap();
    // Users must allow for new fields, but ours must all be documented.
    let strict =
        schema.replace(r#""type": "object","#, r#""type": "object", "additionalProperties": false,"#);
    let validator = jsonschema::validator_for(&serde_json::from_str(&strict).unwrap()).unwrap();
    for arguments in [
        "run 28697 class --n 6 --baseline old.json",
        "run 9660 --shard 1/2",
        "explore 28697 class/kim.c",
        "replay t",
        "check guess",
        "merge old.json",
    ] {
        let mut report = desk.json(arguments).report();
        let errors: Vec<String> = validator
            .iter_errors(&report)
            .map(|error| format!("{}: {error}", error.instance_path()))
            .collect();
        assert!(errors.is_empty(), "{arguments}: {errors:#?}");
        report["results"][0]["verdict"] = "OK".into();
        assert!(!validator.is_valid(&report));
    }
}

#[test]
fn junit_is_valid_and_tells_a_rejection_from_a_judge_error() {
    need!("gcc");
    let desk = class();
    let count = |xml: &str, tag: &str| {
        roxmltree::Document::parse(xml).unwrap().descendants().filter(|node| node.has_tag_name(tag)).count()
    };
    let xml = desk.sh("orak run 28697 class --n 6 --junit -").exits(1).out;
    assert_eq!(["testcase", "failure", "error"].map(|tag| count(&xml, tag)), [5, 4, 0]);
    assert!(xml.contains(r"\xFF\x00\x1B[2J"));
    let xml = desk
        .c("i.c", "abort();")
        .sh("orak run --interactor i.c --test-set 0 class/right.c --junit -")
        .exits(3)
        .out;
    assert_eq!(["testcase", "failure", "error"].map(|tag| count(&xml, tag)), [1, 0, 1]);
}

#[test]
fn under_github_actions_only_our_own_lines_are_commands() {
    need!("gcc");
    let desk = class();
    let ran = desk.sh("cd class; GITHUB_ACTIONS=true GITHUB_WORKSPACE=${PWD%/*} GITHUB_STEP_SUMMARY=../summary orak run 28697 . --case n6/every-1 -v").exits(1);
    let ran = ran
        .stdout_has("::error file=class/kim.c,title=WA on 28697::egg 3")
        .never_says("##[")
        .never_says("\x1B");
    let commands: Vec<&str> =
        ran.out.lines().chain(ran.err.lines()).filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        commands.len() == 4 && commands.iter().all(|line| line.starts_with("::error file=class/")),
        "{commands:#?}"
    );
    let summary = desk.read("summary").replace("<code>", "").replace("</code>", "");
    assert!(summary.contains("| kim.c |") && !summary.contains(['<', '[', '`', '@']), "{summary}");
}

#[test]
fn the_page_loads_nothing_and_runs_nothing_of_a_contestants() {
    need!("gcc", "chromium");
    let desk = class();
    desk.sh("orak run 28697 class --case n6/every-1 --html r.html").exits(1);
    assert!(!desk.read("r.html").contains("http://") && !desk.read("r.html").contains("https://"));
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    assert_eq!(browser.eval("document.title"), "orak report");
    assert_eq!(browser.eval("document.querySelectorAll('script, img, b').length"), 1);
    assert!(browser.text(".line.failed code").contains(r#"</script>]]>"'&\x1B"#));
}
