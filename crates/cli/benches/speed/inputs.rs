//! Makes the programs, packages and transcripts that rows need. Each is made once, when first asked for.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::lab::Lab;

const CONTESTANT: &str = include_str!("contestant.cpp");
const ECHO: &str = include_str!("echo.cpp");
const ECHO_INTERACTOR: &str = include_str!("echo_interactor.cpp");

/// Every lab starts with these.
pub(crate) const SOURCES: [(&str, &str); 7] = [
    ("contestant.cpp", CONTESTANT),
    ("contestant.py", include_str!("contestant.py")),
    ("Contestant.java", include_str!("Contestant.java")),
    ("plain-jvm.toml", include_str!("plain-jvm.toml")),
    ("stones.cpp", include_str!("stones.cpp")),
    ("echo.cpp", ECHO),
    ("echo_interactor.cpp", ECHO_INTERACTOR),
];

pub(crate) fn none(_: &Lab) -> Result<()> {
    Ok(())
}

fn compile(lab: &Lab, name: &str) -> Result<()> {
    if !lab.path(name).exists() {
        lab.run(&format!("g++ -O2 {name}.cpp -o {name}"))?;
    }
    Ok(())
}

pub(crate) fn contestant(lab: &Lab) -> Result<()> {
    compile(lab, "contestant")
}

pub(crate) fn exchanges(lab: &Lab) -> Result<()> {
    compile(lab, "echo")?;
    compile(lab, "echo_interactor")?;
    lab.put("exchanges/1.in", "100000\n")
}

pub(crate) fn stones(lab: &Lab) -> Result<()> {
    lab.run("orak export 31541 stone-tests")?;
    compile(lab, "stones")
}

pub(crate) fn cpython(lab: &Lab) -> Result<()> {
    link_interpreter(lab, "python3")
}

pub(crate) fn pypy(lab: &Lab) -> Result<()> {
    link_interpreter(lab, "pypy3")
}

/// What is on the PATH may be a version manager's script, which would make a plain start seem slower.
fn link_interpreter(lab: &Lab, name: &str) -> Result<()> {
    let output = Command::new(name).args(["-c", "import sys; print(sys.executable)"]).output()?;
    ensure!(output.status.success(), "{name} does not start");
    Ok(std::os::unix::fs::symlink(String::from_utf8(output.stdout)?.trim_end(), lab.path(name))?)
}

/// 28697 with one tiny test, and a package with an interactor of its own.
pub(crate) fn packages(lab: &Lab) -> Result<()> {
    if lab.path("rounds").exists() {
        return Ok(());
    }
    lab.run("orak export 28697 orakgo")?;
    lab.run("orak export 28697 rounds")?;
    for folder in ["rounds/output_validator", "rounds/data", "rounds/submissions", "orakgo/data/secret"] {
        fs::remove_dir_all(lab.path(folder))?;
    }
    for (name, text) in [
        ("rounds/output_validator/echo.cpp", ECHO_INTERACTOR),
        ("rounds/data/secret/1.in", "5000\n"),
        ("rounds/data/secret/1.ans", ""),
        ("rounds/submissions/accepted/echo.cpp", ECHO),
        ("orakgo/data/secret/1.in", "4 patient 0 1\n"),
        ("orakgo/data/secret/1.ans", ""),
        ("orakgo/submissions/accepted/contestant.cpp", CONTESTANT),
    ] {
        lab.put(name, text)?;
    }
    Ok(())
}

/// Packages of 1,000 and 10,000 tests in groups of 100, with an input validator.
pub(crate) fn scored_packages(lab: &Lab) -> Result<()> {
    for count in [1000, 10_000] {
        let put = |name: &str, text: &str| lab.put(&format!("scored{count}/{name}"), text);
        put("problem.yaml", "type: scoring\nlimits: {time_limit: 1}\n")?;
        put(
            "input_validators/one.c",
            "#include <stdio.h>\nint main(void) { return 42 + (getchar() != '1'); }\n",
        )?;
        put("submissions/accepted/silent.c", "int main(void) { return 0; }\n")?;
        for test in 0..count {
            put(&format!("data/secret/{}/{test}.in", test / 100), "1\n")?;
            put(&format!("data/secret/{}/{test}.ans", test / 100), "")?;
        }
    }
    Ok(())
}

pub(crate) fn classes(lab: &Lab) -> Result<()> {
    for size in [50, 500] {
        for index in 0..size {
            lab.put(&format!("class{size}/{index}.cpp"), CONTESTANT)?;
        }
    }
    Ok(())
}

pub(crate) fn transcripts(lab: &Lab) -> Result<()> {
    for n in [1000, 10_000] {
        lab.run(&format!("orak run 28697 --n {n} --opponent patient --games 20 --record n{n}"))?;
    }
    Ok(())
}
