//! The soak's interactors and contestants. Each interactor sends 21 and wants 42 back, and each
//! contestant ends in a way that races with the interactor's own end.

pub(crate) struct Interactor {
    pub(crate) file: &'static str,
    pub(crate) protocol: &'static str,
    pub(crate) source: &'static str,
    /// Its share of the cases, since some are far slower to start than others.
    pub(crate) weight: f64,
}

pub(crate) struct Contestant {
    pub(crate) file: &'static str,
    pub(crate) verdict: &'static str,
    pub(crate) source: String,
    pub(crate) weight: f64,
}

pub(crate) const C_HEADERS: &str = "#include <fcntl.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n";

pub(crate) const INTERACTORS: [Interactor; 7] = [
    Interactor {
        file: "exits_at_once.c",
        protocol: "testlib",
        source: r#"int main() { int n = 0; puts("21"); fflush(stdout); scanf("%d", &n); return n != 42; }"#,
        weight: 1.0,
    },
    Interactor {
        file: "reads_to_the_end.c",
        protocol: "kattis",
        source: r#"int main() { int n = 0; puts("21"); fflush(stdout); scanf("%d", &n);
                   return n == 42 && scanf("%d", &n) == EOF ? 42 : 43; }"#,
        weight: 1.0,
    },
    Interactor {
        file: "closes_first.c",
        protocol: "codejam",
        source: r#"int main() { int n = 0; puts("21"); fclose(stdout); scanf("%d", &n); return n != 42; }"#,
        weight: 0.5,
    },
    Interactor {
        file: "plain.py",
        protocol: "kattis",
        source: "import sys\nprint(21, flush=True)\nsys.exit(42 if int(input()) == 42 else 43)",
        weight: 0.3,
    },
    Interactor {
        file: "reader_thread.c",
        protocol: "kattis",
        source: r#"int n; void *hear(void *none) { scanf("%d", &n); return 0; }
                   int main() { pthread_t t; pthread_create(&t, 0, hear, 0); puts("21"); fflush(stdout);
                   pthread_join(t, 0); return n == 42 ? 42 : 43; }"#,
        weight: 0.05,
    },
    Interactor {
        file: "polls.c",
        protocol: "kattis",
        source: r#"int main() { char line[9] = ""; puts("21"); fflush(stdout); fcntl(0, F_SETFL, O_NONBLOCK);
                   while (read(0, line, 8) < 0) usleep(200); return atoi(line) == 42 ? 42 : 43; }"#,
        weight: 0.01,
    },
    Interactor {
        file: "event_loop.js",
        protocol: "kattis",
        source: "console.log(21); process.stdin.on('data', line => process.exit(line == 42 ? 42 : 43))\
                 .on('end', () => process.exit(43));",
        weight: 0.004,
    },
];

pub(crate) fn contestants() -> Vec<Contestant> {
    let in_c = |file, verdict, body: &str| Contestant {
        file,
        verdict,
        source: format!(r#"int main() {{ scanf("%*d"); {body} }}"#),
        weight: 1.0,
    };
    let other =
        |file, verdict, source: &str, weight| Contestant { file, verdict, source: source.into(), weight };
    let in_go = |last: &str| {
        format!("package main\nimport \"fmt\"\nfunc main() {{ var n int; fmt.Scan(&n); {last} }}")
    };
    let in_java = "class Main { public static void main(String[] a) throws Exception { System.in.read(); \
                   System.out.println(42); } }";
    vec![
        in_c("right.c", "AC", r#"puts("42");"#),
        in_c("right_then_fails.c", "RE", r#"puts("42"); return 3;"#),
        in_c("wrong.c", "WA", r#"puts("1");"#),
        in_c("wrong_then_aborts.c", "WA", r#"puts("1"); fflush(stdout); abort();"#),
        in_c("wrong_then_reads.c", "WA", r#"puts("1"); fflush(stdout); while (getchar() != EOF); abort();"#),
        in_c("quits.c", "WA", ""),
        in_c("aborts.c", "RE", "abort();"),
        in_c("closes_then_aborts.c", "RE", "fclose(stdout); while (getchar() != EOF); abort();"),
        Contestant {
            weight: 0.02,
            ..in_c("wrong_then_spins.c", "WA", r#"puts("1"); fflush(stdout); for (;;);"#)
        },
        other("right.py", "AC", "print(2 * int(input()))", 0.2),
        other("wrong_then_raises.py", "WA", "input()\nprint(1, flush=True)\nraise ValueError", 0.1),
        other("raises.py", "RE", "input()\nraise ValueError", 0.1),
        other("right.go", "AC", &in_go("fmt.Println(2 * n)"), 0.1),
        other("wrong_then_panics.go", "WA", &in_go("fmt.Println(n); panic(n)"), 0.1),
        other(
            "right.js",
            "AC",
            "process.stdin.once('data', n => { console.log(2 * n); process.exit(); });",
            0.004,
        ),
        other("Main.java", "AC", in_java, 0.004),
    ]
}
