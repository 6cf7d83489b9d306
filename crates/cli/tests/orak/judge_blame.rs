//! Whose fault it is when a short judge raises an exception.

use crate::support::{Desk, text};

/// The judge, what the contestant prints before it exits, and a part of the message.
type Row = (&'static str, &'static str, &'static str);

const ENDED: &str = "your output ended";

#[rustfmt::skip]
const CONTESTANT_AT_FAULT: &[Row] = &[
    ("int(input())", "ten\n", "your line `ten`"),
    ("int(input())", "1 2\n", "your line `1 2`"),
    ("int(input())", "\n", "your empty line"),
    ("input()", "", ENDED),
    ("input(); input()", "one\n", "your last line was `one`"),
    ("float(input())", "1,5\n", "your line `1,5`"),
    ("a, b = input().split()", "1\n", "your line `1`"),
    ("a, b = map(int, input().split())", "1 2 3\n", "your line `1 2 3`"),
    ("kind, *rest = input().split()", "\n", "your empty line"),
    ("kind, *rest = input().split()\nint(rest[0])", "!\n", "your line `!`"),
    ("values = [int(word) for word in input().split()]\nvalues[2]", "1 2\n", "your line `1 2`"),
    ("input()[3]", "ab\n", "your line `ab`"),
    ("int(sys.stdin.readline())", "", ENDED),
    ("input = sys.stdin.readline\ninput().split()[0]", "", ENDED),
    ("int(sys.stdin.buffer.readline())", "x\ny\n", "your line `x`"),
    ("words = sys.stdin.buffer.read().split()\nwords[2]", "1 2\n", ENDED),
    ("list(map(int, sys.stdin.read().split()))", "1\n2 oops\n3\n", "your line `2 oops`"),
    ("a, b = map(int, open(0).read().split())", "1\n", ENDED),
    ("words = iter(sys.stdin.read().split())\nnext(words); next(words)", "1\n", ENDED),
    ("next(sys.stdin)", "", ENDED),
    ("while not sys.stdin.readline().strip(): pass", "\n", ENDED),
    ("for line in sys.stdin:\n  a, b = line.split()", "1 2\n3\n4 5\n", "your line `3`"),
    ("def numbers(): return list(map(int, input().split()))\nx, y = numbers()", "1\n", "your line `1`"),
    ("def second(words): return words[1]\nsecond(input().split())", "?\n", "your line `?`"),
    ("read = lambda: input().split()\nread()[1]", "?\n", "your line `?`"),
    ("def words():\n  while True: yield from input().split()\nit = words(); next(it)", "", ENDED),
    ("def words():\n  for line in sys.stdin: yield from line.split()\nit = words(); next(it)", "", ENDED),
    ("{'L': -1, 'R': 1}[input()]", "U\n", "your line `U`"),
    ("'LRUD'.index(input())", "X\n", "your line `X`"),
    ("def ask(a, b): pass\nask(*map(int, input().split()))", "1\n", "your line `1`"),
    ("import re\nre.fullmatch(r'! (\\d+)', input()).group(1)", "!5\n", "your line `!5`"),
    ("import json\njson.loads(input())", "{\n", "your line `{`"),
    ("from fractions import Fraction\nFraction(input())", "1:2\n", "your line `1:2`"),
    ("grid = [input() for _ in range(2)]\ngrid[1][2]", "abc\nab\n", "your line `ab`"),
    ("max(map(int, input().split()))", "\n", "your empty line"),
    ("ord(input())", "ab\n", "your line `ab`"),
    ("import os\nint(os.read(0, 99))", "x\n", "your line `x`"),
    ("class Reader:\n  def load(self): self.words = input().split()\nr = Reader(); r.load(); r.words.pop()", "\n", "your empty line"),
    ("assert input() == 'yes', 'it was yes'", "no\n", "it was yes"),
    ("assert input() == 'yes'", "no\n", "`assert input() == 'yes'` failed (short.py, line 2)"),
    ("input(); sys.exit('too many')", "no\n", "too many"),
    ("input(); exit(1)", "no\n", "the judge rejected it"),
    ("import threading\ndef main(): assert input() == '1', 'not 1'\nthreading.Thread(target=main).start()", "2\n", "not 1"),
];

#[rustfmt::skip]
const JUDGE_AT_FAULT: &[Row] = &[
    ("input(); undefined", "1\n", "NameError"),
    ("input(); int('ten')", "1\n", "ValueError"),
    ("int('ten'); input()", "ten\n", "ValueError"),
    ("x = int(input()); 1 // (x - 1)", "1\n", "ZeroDivisionError"),
    ("table = [0] * 3\nx = int(input())\ntable[x]", "3\n", "if that breaks a rule, reject it with an assert"),
    ("table = [0] * 3\nwords = input().split()\ntable[3]", "1\n", "IndexError"),
    ("a, b = map(int, input().split())\nx, y = [a, b, 0]", "1 2\n", "ValueError"),
    ("x = int(input())\nmax(value for value in range(3) if value > x)", "5\n", "ValueError"),
    ("x = int(input())\nrandom.randint(x, 1)", "5\n", "ValueError"),
    ("x = int(input())\n{1: 2}[x]", "5\n", "KeyError"),
    ("input()\n{'a': 2}['b']", "5\n", "KeyError"),
    ("input() + 1", "5\n", "TypeError"),
    ("input().splot()", "5\n", "AttributeError"),
    ("rows = [input() for _ in range(2)]\nrows[2]", "a\nb\n", "IndexError"),
    ("sys.stdin.read()\n[][0]", "5\n", "IndexError"),
    ("sys.stdin.readline()\nundefined", "", "NameError"),
    ("def first(items): return items[0]\ndef read(): items = input().split()\nread(); first([])", "5\n", "IndexError"),
    ("input(); raise ValueError('odd')", "5\n", "ValueError: odd"),
    ("input(); sys.exit(7)", "5\n", "SystemExit: 7"),
];

fn judged(desk: &Desk, (judge, said, part): Row, verdict: &str) -> String {
    desk.put("short.py", format!("import random, sys\n{judge}\n")).put("said.txt", said);
    let ran =
        desk.json("run --judge short.py --games 1 --no-shrink --allow-read said.txt -- cat $PWD/said.txt");
    let (result, row) = (ran.result(), format!("{judge}\non {said:?}"));
    let message = text(&result["message"]);
    assert!(
        result["verdict"] == verdict && message.contains(part),
        "{row}\n{}: {message}",
        result["verdict"]
    );
    message.into()
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn a_line_that_cannot_be_parsed_is_the_contestants_fault() {
    need!("python3");
    let desk = Desk::new();
    for &row in CONTESTANT_AT_FAULT {
        assert!(!judged(&desk, row, "WA").contains("Traceback"));
    }
}

#[test]
#[ignore = "slow: it runs a long table of programs"]
fn any_other_exception_is_the_judges() {
    need!("python3");
    let desk = Desk::new();
    for &row in JUDGE_AT_FAULT {
        let message = judged(&desk, row, "JE");
        assert!(message.contains("Traceback") && message.contains("File \"short.py\""), "{message}");
        assert!(!message.contains("orak_runner"), "{message}");
    }
}

#[test]
fn words_after_the_last_read_are_wrong_however_the_judge_ends() {
    need!("python3");
    let desk = Desk::new();
    desk.put("one.py", "print(1)").put("two.py", "print('1\\n2')");
    for ending in ["os._exit(0)", "if not os.fork(): os._exit(0)\nos.wait()"] {
        desk.put("judge.py", format!("import os\nassert input() == '1'\n{ending}\n"));
        desk.json("run --judge judge.py --games 1 one.py two.py")
            .gives(&[("one.py", "AC", ""), ("two.py", "WA", "`2` after the judge's last read")]);
    }
}
