//! The JVM's class-data archive and its smaller runtime make a start quicker, and change nothing else.

use crate::support::{Desk, text};

/// What a program's `main` printed after `told:`, before it failed on purpose.
fn told(desk: &Desk, expression: &str, flags: &str) -> String {
    let body = format!(r#"System.err.println("told:" + ({expression})); System.exit(1);"#);
    desk.put(
        "a.java",
        format!("class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}"),
    );
    let result = desk.json(&format!("run 9660 a.java --case n3 {flags}")).result();
    let message = text(&result["message"]);
    message.rsplit_once("told:").unwrap_or_else(|| panic!("{message}")).1.trim().into()
}

/// Whose archive and module image the JVM has mapped: those in our cache, the installed ones, or both.
const MAPPED: &str = r#"new java.io.BufferedReader(new java.io.FileReader("/proc/self/maps")).lines()
    .filter(line -> line.endsWith(".jsa") || line.endsWith("/modules"))
    .map(line -> line.contains("/cache/") ? "ours" : "installed").distinct().sorted().toList()"#;

#[test]
fn a_plain_program_runs_on_our_runtime_and_archive() {
    need!("javac", "jlink");
    assert_eq!(told(&Desk::new(), MAPPED, ""), "[ours]");
}

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn a_program_that_needs_another_module_has_it() {
    need!("javac");
    let desk = Desk::new();
    let german = r#"String.format(java.util.Locale.GERMANY, "%.1f", 0.5)"#;
    assert_eq!(told(&desk, &format!("{german} + {MAPPED}"), ""), "0,5[installed, ours]");
    assert_eq!(told(&desk, "new java.awt.Point(2, 3).y", ""), "3");
    assert_eq!(told(&desk, r#""\uac00".getBytes("MS949").length"#, ""), "2");
}

#[test]
fn a_recipe_without_the_mark_runs_the_installed_jvm() {
    need!("javac");
    let desk = Desk::new();
    desk.put("own.toml", "[languages.java]\nrun = ['java', '{jvm}', '-cp', '{dir}', '{class}']");
    assert_eq!(told(&desk, MAPPED, "--config own.toml"), "[installed]");
}
