//! `orak listen`, over a real socket.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::everyday::Background;
use crate::support::{Desk, eventually};

/// What Chrome adds to the extension's request.
const HEAD: &str = "POST / HTTP/1.1\r\nHost: localhost:10043\r\nContent-Type: application/json\r\n\
    Origin: chrome-extension://abcdefghijklmnop\r\n";

struct Listener {
    desk: Desk,
    address: String,
    process: Background,
}

impl Listener {
    fn start() -> Self {
        let desk = Desk::new();
        let process = Background::start(&desk, "listen --port 0 got", "log");
        eventually("it listens", || desk.read("log").contains("Ctrl-C"));
        let address = desk.read("log").split([' ', ',']).nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { desk, address, process }
    }

    fn status(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(!reply.contains("Access-Control"), "{reply}");
        reply.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, problem: &Value) {
        assert_eq!(self.status(&request(HEAD, &problem.to_string())), 200);
    }

    fn files(&self) -> String {
        self.desk.sh("find got -type f | sort").out
    }
}

fn request(head: &str, body: &str) -> String {
    format!("{head}Content-Length: {}\r\n\r\n{body}", body.len())
}

fn problem(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Round 1", "url": url, "interactive": false, "memoryLimit": 256, "timeLimit": 1500,
        "tests": [{"input": "2\n", "output": "1\n2\n"}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Count"}}, "batch": {"id": "b", "size": 4},
    })
}

#[test]
fn a_contest_is_received_and_each_problem_is_judged_by_its_sites_rules() {
    need!("python3");
    let listener = Listener::start();
    let _idle = TcpStream::connect(&listener.address).unwrap();
    listener.post(&problem("A. Count", "https://codeforces.com/contest/1/problem/A"));
    listener.post(&problem("수 세기", "https://www.acmicpc.net/problem/2741"));
    let mut with_files = problem("C", "https://usaco.org/c");
    with_files["input"] = json!({"type": "file", "fileName": "count.in"});
    with_files["output"] = json!({"type": "file", "fileName": "count.out"});
    with_files["timeLimit"] = Value::Null;
    listener.post(&with_files);
    let mut interactive = problem("D", "https://codeforces.com/contest/1/problem/D");
    interactive["interactive"] = json!(true);
    interactive["tests"] = json!([{"input": "5\rimport sys; sys.exit(0)\0\n", "output": "? 1\n"}]);
    listener.post(&interactive);

    let desk = &listener.desk;
    assert!(
        desk.read("log").contains("[1/4] got/A-Count/: 1 sample, 1.5 s, 256 MiB\n"),
        "{}",
        desk.read("log")
    );
    for (folder, source, status) in [
        ("A-Count", "print(1, 2)", 0),
        ("2741-수-세기", "print(1, 2)", 1),
        ("C", "open('count.out', 'w').write('1\\n' + open('count.in').read())", 0),
    ] {
        desk.put(&format!("got/{folder}/a.py"), source)
            .sh(&format!("orak run got/{folder}/a.py"))
            .exits(status);
    }
    let judge = desk.read("got/D/judge.py");
    assert!(
        judge.contains("\n#   5\\x0Dimport sys; sys.exit(0)\\x00\n") && judge.ends_with("#   ? 1\n"),
        "{judge}"
    );
    desk.put("got/D/a.py", "").sh("orak run got/D/a.py").exits(3).stdout_has("only a start");
    listener.process.interrupt(desk);
}

#[test]
fn what_a_web_page_could_send_is_refused() {
    let listener = Listener::start();
    let body = problem("A", "").to_string();
    let with = |usual: &str, other: &str| request(&HEAD.replace(usual, other), &body);
    for (request, status) in [
        (with("chrome-extension://abcdefghijklmnop", "https://example.com"), 403),
        (with("chrome-extension://abcdefghijklmnop", "http://localhost:8000"), 403),
        (with("chrome-extension://abcdefghijklmnop", "null"), 403),
        (with("localhost", "localhost.example.com"), 403),
        (with("application/json", "text/plain; application/json"), 415),
        (with("POST", "OPTIONS"), 405),
        (format!("{HEAD}Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"), 411),
        (format!("{HEAD}Content-Length: 99999999999\r\n\r\n"), 413),
        (format!("{HEAD}Cookie: {}", "x".repeat(70_000)), 413),
        (format!("{HEAD}Content-Length: 9999\r\n\r\n{body}"), 400),
        (request(HEAD, r#"{"name": "A"}"#), 400),
        ("\x16\x03\x01".into(), 400),
    ] {
        assert_eq!(listener.status(&request), status, "{request:.300}");
    }
    assert_eq!(listener.files(), "");
    assert_eq!(listener.status(&with("chrome-", "moz-")), 200);
}

#[test]
fn names_stay_inside_the_folder_and_nothing_is_overwritten() {
    let listener = Listener::start();
    let desk = &listener.desk;
    desk.put("got/mine/tests/1.in", "mine").put("outside/kept", "");
    symlink("../outside", desk.path("got/link")).unwrap();
    symlink("../nothing", desk.path("got/problem")).unwrap();
    for name in ["../../up", "..", "-rf", "mine", "link", &"가".repeat(300)] {
        let mut sent = problem(name, "https://example.com/1");
        sent["tests"] = json!([]);
        sent["output"] = json!({"type": "file", "fileName": "../escape"});
        listener.post(&sent);
    }
    let made = ["link-2", "mine-2", "problem-2", "rf", "up", &"가".repeat(50)];
    let mut expected: Vec<String> = made.iter().map(|name| format!("got/{name}/orak-problem.toml")).collect();
    expected.insert(2, "got/mine/tests/1.in".into());
    assert_eq!(listener.files().lines().collect::<Vec<_>>(), expected);
    assert_eq!(desk.sh("ls . outside").out, ".:\ngot\nlog\noutside\n\noutside:\nkept\n");
    assert!(!desk.read("got/up/orak-problem.toml").contains("escape"));

    listener.post(&problem("A", "https://example.com/1"));
    desk.put("got/A/tests/1.out", "mended");
    listener.post(&problem("A", "https://example.com/1"));
    listener.post(&problem("A", "https://example.com/2"));
    assert_eq!([desk.read("got/A/tests/1.out"), desk.read("got/A-2/tests/1.out")], ["mended", "1\n2\n"]);
    assert!(!desk.path("got/A-3").exists());
}
