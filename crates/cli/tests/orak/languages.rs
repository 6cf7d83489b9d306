//! Each language with its real toolchain.

use crate::support::{Desk, text};

/// One source that acts by the n that it reads: 3 wins, 5 does not flush, 7 fills memory, and 9
/// wins from another thread after a timed wait.
fn hold_verdicts(name: &str, source: &str, flags: &str, hint: &str) {
    let desk = Desk::new();
    desk.put(name, source);
    for (n, limit, verdict, words) in
        [(3, "", "AC", ""), (5, "", "ILE", hint), (7, "--memory-limit 200", "MLE", ""), (9, "", "AC", "")]
    {
        let result = desk
            .json(&format!("run 28697 {name} {flags} --no-shrink --opponent low --n {n} {limit}"))
            .gives(&[(name, verdict, words)])
            .result();
        if verdict == "ILE" {
            let transcript = desk.read(text(&result["counterexample"]["transcript"]));
            assert!(
                transcript.contains(r#""stopped":"idle""#),
                "it was left to the wall limit: {transcript}"
            );
        }
    }
}

fn build_on_an_older_host(name: &str, source: &str, flags: &str) {
    let desk = Desk::new();
    desk.put(name, source);
    let older_host = "ORAK_NAMESPACES=off ORAK_LANDLOCK_ABI=1 ORAK_CACHE_DIR=cache";
    desk.sh(&format!("{older_host} orak run 28697 {name} {flags} --opponent low --n 3")).exits(0);
}

fn hold(name: &str, source: &str, flags: &str, hint: &str) {
    hold_verdicts(name, source, flags, hint);
    build_on_an_older_host(name, source, flags);
}

#[test]
fn cpp() {
    need!("g++");
    let source = r#"#include <iostream>
        #include <thread>
        #include <vector>
        int main() {
            std::ios::sync_with_stdio(false), std::cin.tie(nullptr);
            int n; std::cin >> n;
            if (n == 5) std::cout << "late\n", std::cin >> n;
            else if (n == 7) std::cout << std::vector<int>(100 << 20, n)[n * n];
            else std::thread([] { std::this_thread::sleep_for(std::chrono::milliseconds(400)); std::cout << "late orakGo" << std::endl; }).join();
        }"#;
    hold("a.cpp", source, "", "did not flush: `late`");
}

#[test]
fn rust() {
    need!("rustc");
    let source = r#"use std::io::*;
        fn main() {
            let mut lines = stdin().lines();
            match &*lines.next().unwrap().unwrap() {
                "5" => { let mut out = BufWriter::new(stdout()); writeln!(out, "late").unwrap(); lines.next().unwrap().unwrap(); }
                "7" => drop(std::hint::black_box(vec![1u8; 400 << 20])),
                _ => { std::thread::spawn(|| { std::thread::sleep(std::time::Duration::from_millis(400)); println!("late orakGo") }); lines.next(); }
            }
        }"#;
    hold("a.rs", source, "", "did not flush: `late`");
}

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn go() {
    need!("go");
    let source = r#"package main
        import ("bufio"; "fmt"; "os"; "time")
        func main() {
            var n int
            fmt.Scan(&n)
            out := bufio.NewWriter(os.Stdout)
            defer out.Flush()
            if n == 5 { fmt.Fprintln(out, "late") } else if n == 7 { a := make([]byte, 400<<20); for i := range a { a[i] = 1 } } else {
                time.AfterFunc(700*time.Millisecond, func() { fmt.Println("late orakGo") })
            }
            fmt.Scan(&n)
        }"#;
    hold("a.go", source, "", "Flush()");
}

const JAVA: &str = r#"import java.io.*;
        public class Main {
            public static void main(String[] a) throws Exception {
                BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
                int n = Integer.parseInt(in.readLine());
                if (n == 5) new PrintWriter(System.out).println("late");
                else if (n == 7) System.out.println(new long[50 << 20].length);
                else new Thread(() -> { try { Thread.sleep(700); } catch (Exception e) {} System.out.println("late orakGo"); }).start();
                in.readLine();
            }
        }"#;

#[test]
fn java() {
    need!("javac");
    hold_verdicts("a.java", JAVA, "", "flush() on your PrintWriter");
}

const KOTLIN: &str = r#"package boj.gold
        fun main() {
            when (readln()) {
                "5" -> System.out.bufferedWriter().write("late\n")
                "7" -> println(LongArray(50 shl 20).size)
                else -> kotlin.concurrent.thread { Thread.sleep(700); println("late orakGo") }
            }
            readlnOrNull()
        }"#;

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn kotlin() {
    need!("kotlinc", "java");
    hold_verdicts("a.kt", KOTLIN, "", "flush() on your BufferedWriter");
}

#[test]
#[ignore = "slow: an empty cache needs new archives for the JVM"]
fn java_and_kotlin_build_on_an_older_host() {
    need!("javac", "kotlinc");
    build_on_an_older_host("a.java", JAVA, "");
    build_on_an_older_host("a.kt", KOTLIN, "");
}

const PYTHON: &str = "import sys, threading
n = int(input())
if n == 5: print('late')
elif n == 7: a = [bytearray(b'x' * 2**20) for _ in range(400)]
else: threading.Timer(0.5, lambda: print('late orakGo', flush=True)).start()
sys.stdin.readline()
";

#[test]
fn python() {
    need!("python3");
    hold("a.py", PYTHON, "", "did not flush: `late`");
    let desk = Desk::new();
    desk.put("a.py", PYTHON).put("slow.py", "while True: pass").put("broken.py", "print 'late'");
    desk.sh("PYTHONUNBUFFERED=1 orak run 28697 a.py --n 5 --opponent low --no-shrink")
        .exits(1)
        .stdout_has("flush=True");
    desk.json("run 9660 slow.py broken.py --time-limit 0.2")
        .gives(&[("slow.py", "TLE", "--lang pypy"), ("broken.py", "CE", "SyntaxError")]);
}

#[test]
fn the_death_of_the_thread_that_does_the_work_is_not_hidden() {
    need!("python3", "javac");
    let desk = Desk::new();
    desk.put("a.py", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()");
    desk.put("b.java", "class Main { public static void main(String[] a) { new Thread(() -> System.out.println(new long[1 << 27].length)).start(); } }");
    desk.json("run 9660 a.py b.java")
        .gives(&[("a.py", "WA", "ZeroDivisionError"), ("b.java", "MLE", "272 MiB")]);
}

#[test]
fn pypy() {
    need!("pypy3");
    hold("a.py", PYTHON, "--lang pypy", "did not flush: `late`");
}

#[test]
fn javascript() {
    need!("node");
    let source = "require('readline').createInterface({ input: process.stdin }).on('line', (n) => {
        if (n == 7) for (const all = []; ; ) all.push(new Array(1e6).fill(1.5));
        if (n != 5) setTimeout(() => console.log('late orakGo'), 700);
    });";
    hold("a.js", source, "", "line by line");
}

#[test]
fn python2() {
    need!("python2");
    let source = "import sys, threading
def win(): print 'late orakGo'; sys.stdout.flush()
n = input()
if n == 5: print 'late'
elif n == 7: a = [bytearray('x' * 2**20) for _ in xrange(400)]
else: threading.Timer(0.5, win).start()
sys.stdin.readline()
";
    hold("a.py", &format!("#!/usr/bin/python2\n{source}"), "", "sys.stdout.flush()");
}

const CSHARP: &str = r#"using System; using System.IO; using System.Threading;
    class Solver {
        static void Main() {
            int n = int.Parse(Console.ReadLine());
            if (n == 5) new StreamWriter(Console.OpenStandardOutput()).WriteLine("late");
            else if (n == 7) { var all = new long[50 << 20]; for (int i = 0; i < all.Length; i++) all[i] = i; }
            else new Thread(() => { Thread.Sleep(700); Console.WriteLine("late orakGo"); }).Start();
            Console.ReadLine();
        }
    }"#;

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn csharp_under_mono() {
    need!("mcs", "mono");
    hold("a.cs", CSHARP, "--lang mono", "Flush()");
}

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn csharp_under_dotnet() {
    need!("dotnet");
    hold("a.cs", CSHARP, "", "Flush()");
    let desk = Desk::new();
    desk.put("top.cs", "Console.WriteLine(new List<string> { \"SK\" }.First());");
    assert_eq!(desk.json("run 9660 top.cs --case n1").exits(0).result()["language"], "dotnet");
}

#[test]
fn ruby() {
    need!("ruby");
    let source = "def deep(n) n.zero? ? 0 : 1 + deep(n - 1) end
        case gets.to_i
        when 5 then puts 'late'
        when 7 then 'x' * (400 << 20)
        else deep(200_000); Thread.new { sleep 0.5; puts 'late orakGo'; $stdout.flush }
        end
        gets";
    hold("a.rb", source, "", "$stdout.flush");
}

#[test]
#[ignore = "slow: its toolchain takes seconds to build"]
fn pascal() {
    need!("fpc");
    let source = "uses sysutils;
        var n: longint; all: array of int64;
        function word: string; begin result := 'late orakGo' end;
        begin
            readln(n);
            if n = 5 then writeln('late') else if n = 7 then setlength(all, 50 shl 20)
            else begin sleep(400); writeln(word); flush(output) end;
            readln
        end.";
    hold("a.pas", source, "", "Flush(Output)");
}

#[test]
fn allowances_follow_the_language_unless_a_limit_is_given() {
    need!("python3");
    let desk = Desk::new();
    desk.copy("9660/accepted/mod7.py", "a.py");
    for (arguments, time_ms, memory_mib) in [
        ("a.py", 5000, 288),
        ("a.py --time-limit 2 --memory-limit 99", 2000, 99),
        ("-- python3 a.py", 1000, 128),
        ("--lang python -- python3 a.py", 5000, 288),
    ] {
        let limits = &desk.json(&format!("run 9660 --case n1 {arguments}")).exits(0).result()["limits"];
        assert_eq!(
            (limits["time_ms"].as_u64(), limits["memory_mib"].as_u64()),
            (Some(time_ms), Some(memory_mib)),
            "{arguments}"
        );
    }
}

#[test]
fn old_and_new_dialects_both_build() {
    need!("gcc", "g++");
    let desk = Desk::new();
    desk.put("s/old.c", r#"main() { char s[20]; gets(s); puts("SK"); }"#);
    desk.put("s/old.cpp", "#include <cstdio>\n#include <vector>\nusing namespace std; int size, data; int main() { register int i = size + data; char s[20]; gets(s); puts(\"SK\"); }");
    desk.put("s/new.cpp", "#include <bit>\n#include <cstdio>\nint main() { std::puts(std::popcount(3u) == 2 ? \"SK\" : \"\"); }");
    desk.sh("orak run 9660 s --case n1").exits(0).stdout_has("3 accepted");
}

#[test]
fn a_config_adds_a_language_but_never_from_among_the_submissions() {
    let desk = Desk::new();
    desk.copy("formats/orak-1.toml", "orak.toml").put("class/a.sh", "echo SK");
    desk.sh("orak run 9660 class --case n1").exits(0);
    desk.sh("mv orak.toml class; orak run 9660 class").exits(2).stderr_has("nothing to judge");
    desk.sh("cd class; orak run 9660 .").exits(2).stderr_has("nothing to judge");
    desk.sh("cd class; orak run 9660 . --case n1 --config orak.toml").exits(0);
    desk.put("orak.toml", "[languages.c]\n\nbuidl = []\n")
        .sh("orak run 9660")
        .exits(2)
        .stderr_has("orak.toml: line 3: unknown field `buidl`");
}

#[test]
fn a_missing_or_broken_toolchain_gives_no_verdict_and_stops_nobody() {
    need!("gcc");
    let desk = Desk::new();
    desk.put(
        "orak.toml",
        "[languages.python]\nbuild = ['no-python-here']\n[languages.go]\nbuild = ['false']\n",
    );
    desk.put("s/a.py", "print('SK')").put("s/b.go", "package main").c("s/c.c", r#"puts("SK");"#);
    let ran = desk
        .json("run 9660 s --case n1")
        .exits(2)
        .stderr_has("apt install python3")
        .stderr_has("cannot build even an empty program");
    assert_eq!(ran.result()["verdict"], "AC");
}

#[test]
fn builds_are_cached_by_content_flags_and_compiler_and_limited() {
    let desk = Desk::new();
    let compiler = |version: &str| {
        desk.script(
            "bin/toyc",
            &format!(
                "#!/bin/sh\n[ $1 = --version ] && echo {version} && exit\n. ./main.toy; date +%N > built\n"
            ),
        )
    };
    let config = |flag: &str| {
        desk.put("orak.toml", format!("[languages.toy]\nextensions = ['toy']\nbuild = ['toyc', '{flag}']\nbuild_seconds = 1\nrun = ['cat', '{{dir}}/built']\n"))
    };
    let run = "PATH=$PWD/bin:$PATH ORAK_CACHE_DIR=cache orak run 9660 a.toy --case n1 --config orak.toml";
    let built_at = || desk.sh(&format!("{run} --json -")).exits(1).result()["message"].clone();
    compiler("1").put("a.toy", ": 1");
    config("-O1");
    let racing = desk.sh(&format!("for i in 1 2 3 4; do {run} > $i.out & done; wait; grep -l '^WA' ?.out"));
    assert_eq!(racing.out, "1.out\n2.out\n3.out\n4.out\n", "{}", racing.err);
    let mut seen = vec![built_at()];
    assert_eq!(built_at(), seen[0]);
    for change in 0..3 {
        [&(|| desk.put("a.toy", ": 2")) as &dyn Fn() -> _, &|| config("-O2"), &|| compiler("2")][change]();
        assert!(!seen.contains(&built_at()), "change {change}");
        seen.push(built_at());
    }
    desk.put("a.toy", "for i in $(seq 9000); do for j in $(seq 9000); do :; done; done")
        .sh(run)
        .exits(1)
        .stdout_has("CE")
        .stdout_has("time limit of 1 s");
}

#[test]
#[ignore = "slow: it waits for programs to reach their limits"]
fn a_compiler_that_eats_memory_is_stopped() {
    need!("gcc");
    Desk::new()
        .put("a.c", "#include \"/dev/zero\"\n")
        .sh("ulimit -v 6000000; orak run 9660 a.c --json -")
        .gives(&[("a.c", "CE", "the build was stopped: it needed more than the memory limit of 2048 MiB")]);
}
