//! The tutorial and the pages on scripts are followed as a reader would follow them.

use crate::manual::follow_console_block;
use crate::support::{Desk, repository};

/// Saves each block of code under the last name that the text before it gives, and runs each console block.
fn follow(page: &str) {
    let (desk, text) = (Desk::new(), std::fs::read_to_string(repository().join(page)).unwrap());
    let parts: Vec<&str> = text.split("```").collect();
    let mut commands = 0;
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        match language {
            "python" | "cpp" => {
                desk.put(pair[0].rsplit('`').nth(1).unwrap(), block);
            }
            "console" => commands += follow_console_block(&desk, block),
            _ => {}
        }
    }
    assert!(commands > 0);
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn the_tutorial_works() {
    need!("python3");
    follow("docs/tutorial.md");
}

#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn the_examples_of_short_judges_work() {
    need!("python3", "g++");
    follow("docs/short-judges.md");
}

#[test]
fn the_example_of_a_generator_works() {
    need!("python3");
    follow("docs/stress-testing.md");
}

#[test]
fn the_contestants_first_example_works() {
    need!("python3");
    follow("docs/contestants.md");
}

#[test]
fn the_study_groups_first_example_works() {
    need!("python3");
    follow("docs/study-groups.md");
}
