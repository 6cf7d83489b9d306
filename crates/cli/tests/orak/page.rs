//! The HTML report in a real browser, by the jobs that people do with it.

use serde_json::json;

use crate::attacks::{NO_RANGE_CHECK, package};
use crate::browser::Browser;
use crate::evidence::{adding_problem, echo_problem};
use crate::scoreboards::{earns, scored};
use crate::support::Desk;

/// How far the page, or any name or reason on it, reaches past the right edge of the window.
const OVERHANG: &str = "Math.max(document.documentElement.scrollWidth,
    ...[...document.querySelectorAll('.name, .reason, .cell, .said, h2, .viewer')]
        .map((found) => found.getBoundingClientRect().right)) - innerWidth";

fn fits_a_phone(browser: &mut Browser<'_>) {
    browser.resize(390, 800);
    browser.eval("document.querySelectorAll('details').forEach((fold) => (fold.open = true))");
    browser.click("h1", "orak");
    let overhang = browser.eval(OVERHANG).as_f64().unwrap();
    assert!(overhang <= 0.0, "{overhang} px too wide");
    browser.resize(1280, 800);
}

#[test]
fn a_class_sorts_filters_and_links_both_ways() {
    need!("gcc", "chromium");
    let desk = Desk::new();
    let (right, wrong) = (r#"puts("SK");"#, r#"puts("<img/src=x>");"#);
    desk.c("class/김철수/9660.c", right).c("class/lee/9660.c", wrong).c("class/lee/9660_again.c", right);
    desk.c(&format!("class/park/9660_{}.c", "long".repeat(30)), wrong).c("class/park/28697.c", "");
    desk.sh("mkdir class/lee/28697");
    desk.copy("28697/accepted/lowest_odd.c", "class/lee/28697/main.c");
    desk.sh("orak run class --case n1 --case n3/patient --html r.html").exits(1);
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    assert_eq!(browser.texts("#people tbody tr"), ["lee 2 AC AC WA", "김철수 1 AC", "park 0 WA WA"]);
    assert_eq!(browser.eval("document.querySelectorAll('script, img').length"), 1);

    browser.click("#people th button", "Solved");
    browser.click("#people th button", "Solved");
    assert_eq!(browser.texts("#people td.name"), ["park", "김철수", "lee"]);
    browser.click("#search", "");
    browser.type_text("철수");
    assert_eq!(browser.texts(".board td.name"), ["김철수", "class/김철수/9660.c"]);

    browser.click("#people td.name a", "김철수");
    assert_eq!(browser.text(":target h2"), "AC class/김철수/9660.c");
    browser.click(":target a", "all of");
    browser.click("#people tr:not([hidden]) a", "AC");
    assert_eq!(browser.text(":target h2"), "AC class/김철수/9660.c");
    browser.click("section a", "all of park");
    assert_eq!(browser.text(":target .name"), "park", "the link clears the filter that hid the row");
    browser.eval("kind.value = 'failing'; kind.dispatchEvent(new Event('change', { bubbles: true }))");
    assert_eq!(browser.text("#shown"), "3 of 6 submissions");
    browser.click(".board td.name a", "lee/9660.c");
    browser.click(":target a", "back to the scoreboard");
    assert!(browser.text("tr:target").starts_with("class/lee/9660.c WA"));
    fits_a_phone(&mut browser);
}

#[test]
fn a_jury_sees_each_test_and_what_was_as_expected() {
    need!("gcc", "g++", "chromium");
    let desk = Desk::new();
    desk.copy("packages/guess", "guess");
    desk.sh("cp guess/submissions/wrong_answer/counts_up.c guess/submissions/accepted");
    desk.sh("orak check guess --html check.html").exits(1);
    desk.sh("orak run guess guess/submissions/wrong_answer --html run.html").exits(1);
    let mut browser = Browser::start(&desk);
    browser.open("check.html");
    assert_eq!(browser.texts("th.test"), ["sample/1", "secret/1", "secret/100", "secret/50"]);
    assert_eq!(browser.texts(".expectation")[..2], ["✓ as expected: AC", "✗ should be AC"]);
    assert_eq!(browser.texts("#row-1 .cell")[1..], ["✓", "WA", "WA"]);
    browser.click("#result-1 .tests a", "secret/50");
    assert_eq!(browser.texts(":target pre").last().unwrap(), "50", "a later failure has its own input");
    fits_a_phone(&mut browser);

    browser.open("run.html");
    let tests = browser.texts(".tests tbody tr");
    assert!(tests.iter().any(|row| row.contains(" WA ") && row.contains("out of guesses")), "{tests:?}");
    assert_eq!(tests[3], "secret/50 not run");
}

#[test]
fn a_long_dialogue_folds_around_the_line_that_failed() {
    need!("gcc", "chromium");
    let desk = Desk::new();
    echo_problem(&desk, 200);
    adding_problem(&desk, 100_000, 61_234);
    desk.sh("orak run --interactor echo.c --tests echo parrot.c --json a.json; rm -r .orak; orak merge a.json --html a.html");
    desk.sh("orak run add adder.c --html b.html").exits(1);
    let mut browser = Browser::start(&desk);
    browser.open("a.html");
    assert!(browser.text(".line.failed").starts_with("400 You wrong"));
    let shown = browser.texts(".line").len();
    assert!(shown < 30, "{shown}");
    browser.click(".dialogue .fold", "more lines");
    assert_eq!(browser.texts(".line:is(.you, .judge)")[199..201], ["200 You 100", "201 Judge 101"]);
    let texts = browser.texts("section details");
    assert_eq!(
        texts[..3],
        ["Input 200", "Your stderr polly is ready", "Judge's stderr echo is ready echo heard wrong"]
    );

    browser.open("b.html");
    assert!(browser.text(".line.failed").starts_with("61234 You -1"));
    assert_eq!(browser.texts(".dialogue .cut").len(), 2);
    fits_a_phone(&mut browser);
}

fn losers(desk: &Desk, names: &[&str], cases: &str) {
    desk.sh("mkdir -p w");
    for (index, name) in names.iter().enumerate() {
        desk.copy(&format!("28697/wrong_answer/{name}"), &format!("w/{index}{name}"));
    }
    desk.sh(&format!("orak run 28697 w {cases} --html r.html")).exits(1);
}

#[test]
fn keys_move_only_the_game_that_a_link_led_to() {
    need!("gcc", "chromium");
    let desk = Desk::new();
    losers(&desk, &["ignores_swaps.c"; 4], "--case n6/every-1");
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    let fresh = browser.texts(".counter");
    assert_eq!(fresh, ["Step 4 of 9"; 4]);
    browser.press("PageDown");
    browser.wait_until("scrollY > 0");
    assert_eq!(browser.texts(".counter"), fresh);

    browser.click(".board a", "w/2");
    let captions = ["Home", "ArrowRight", "l", "ArrowRight", "ArrowRight", "ArrowRight", "End"].map(|key| {
        browser.press(key);
        format!("{} [{}]", browser.text("#result-2 .caption"), browser.text("#result-2 [aria-current] code"))
    });
    let expected = [
        "Stage 2: Jooyoung puts egg 1 into basket 1. [late]",
        "Stage 2: you put egg 2 into basket 3. [3]",
        "Stage 2: you put egg 4 into basket 5. This loses; orakGo would have won. [5]",
        "Stage 2: Jooyoung shouts orakGo and becomes the seeker. [orakGo]",
        "As the adjuster, you fill the other baskets as well as they can be filled. []",
        "Stage 3, egg 1: its neighbours 6 and 3 change places. []",
        "Stage 3, egg 3: 4, 3, 1 are in order. Jooyoung wins as the seeker. []",
    ];
    assert_eq!(captions, expected);
    browser.eval("scrollTo(0, 0)");
    browser.press("Home");
    assert_eq!(browser.texts(".counter"), ["Step 4 of 9", "Step 4 of 9", "Step 9 of 9", "Step 4 of 9"]);

    browser.open("r.html#result-3");
    browser.press("ArrowLeft");
    assert_eq!(browser.texts(".counter")[2..], ["Step 4 of 9", "Step 3 of 9"]);
    fits_a_phone(&mut browser);
}

#[test]
fn the_losing_move_shows_the_word_that_broke_a_rule() {
    need!("gcc", "python3", "chromium");
    let desk = Desk::new();
    let names =
        ["pads_with_zeros.py", "lower_case_shout.py", "answers_her_shout.c", "shouts_after_the_last_egg.c"];
    losers(&desk, &names, "--case 'n4/every*'");
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    for (index, word) in ["03", "orakgo", "2", "orakGo"].into_iter().enumerate() {
        browser.click(&format!("#result-{index} button"), "Start");
        browser.click(&format!("#result-{index} button"), "Losing move");
        let caption = browser.text(&format!("#result-{index} .caption"));
        assert!(caption.starts_with(&format!("You print “{word}”, which breaks a rule.")), "{caption}");
        assert_eq!(browser.text(&format!("#result-{index} svg .word")), word);
        assert_eq!(browser.text(&format!("#result-{index} .failed[aria-current] code")), word);
    }
}

#[test]
fn a_large_ring_shows_the_winning_basket_and_plays_to_its_end() {
    need!("chromium");
    let desk = Desk::new();
    desk.put("far.interaction", "<1000\n>late\n>3\n<501\n>orakGo\n");
    desk.sh("orak replay far.interaction --problem 28697 --html far.html").exits(1);
    desk.sh("orak run 28697 --n 10000 --opponent patient --record all && orak replay all --html r.html")
        .exits(0);
    let mut browser = Browser::start(&desk);
    browser.open("far.html");
    assert!(browser.text(".caption").ends_with("This loses; basket 4 would have won."));
    assert_eq!(browser.eval("document.querySelector('circle.better').dataset.basket"), "4");

    browser.open("r.html#result-0");
    browser.press("End");
    let caption = browser.text(".caption");
    assert!(
        caption.starts_with("Stage 3, egg 10000") && caption.ends_with("You win as the adjuster."),
        "{caption}"
    );
    assert_eq!(browser.eval("document.querySelectorAll('svg *').length"), 263);
}

#[test]
#[ignore = "slow: it makes very large files"]
fn a_thousand_long_failures_stay_within_the_stated_size() {
    need!("gcc", "chromium");
    let desk = Desk::new();
    adding_problem(&desk, 2000, 777);
    let mut report = desk.json("run add adder.c").exits(1).report();
    let one = report["results"][0].take();
    let copy = |number| {
        let mut result = one.clone();
        result["submission"] = format!("class/{number}.c").into();
        result
    };
    report["results"] = (0..1000).map(copy).collect();
    desk.put("r.json", report.to_string()).sh("orak merge r.json --html r.html").exits(1);
    let (page, json) = (desk.read("r.html").len(), desk.read("r.json").len());
    assert!(page < 20 << 20 && json > 30 << 20, "{page} from {json}");
    let mut browser = Browser::start(&desk);
    browser.open("r.html#result-900");
    assert!(browser.text(":target .line.failed").starts_with("777 You -1"));
    assert!(browser.text(":target .dialogue .cut").contains("lines are cut"));
}

/// One test, because a browser is slow to start.
#[test]
fn no_page_misleads() {
    need!("gcc", "python3", "chromium");
    let desk = scored(["100", "40", "60"]);
    let mut browser = Browser::start(&desk);
    a_cell_opens_its_own_test(&desk, &mut browser);
    an_innocent_line_is_not_marked(&desk, &mut browser);
    the_wrong_word_of_a_long_line_is_marked(&desk, &mut browser);
    a_scored_grid_tells_verdicts_and_maxima(&desk, &mut browser);
    the_filter_counts_as_the_summary_does_also_after_back(&mut browser);
    a_shards_grid_has_the_failure(&desk, &mut browser);
    the_viewers_keys_follow_the_reader(&desk, &mut browser);
    a_baseline_tells_better_from_worse(&desk, &mut browser);
    scores_are_plotted_against_a_baseline(&mut browser);
    a_later_pass_shows_its_own_input(&desk, &mut browser);
    effort_is_plotted_against_size(&desk, &mut browser);
    a_lost_game_names_its_draws_and_its_odds(&desk, &mut browser);
    a_week_has_a_row_for_everyone(&desk, &mut browser);
}

fn a_cell_opens_its_own_test(desk: &Desk, browser: &mut Browser<'_>) {
    echo_problem(desk, 1);
    desk.sh("for n in $(seq 10 64); do echo $n > echo/$n.in; done");
    desk.sh("orak run --interactor echo.c --tests echo parrot.c --keep-going --html r.html").exits(1);
    browser.open("r.html");
    browser.click(".cell a[title='12']", "WA");
    assert_eq!(browser.texts(":target summary, :target details pre")[..3], ["WA 12", "Input", "12"]);
    // Only the first 50 keep their dialogue.
    browser.click(".cell a[title='64']", "WA");
    assert!(browser.text(".tests [aria-current]").starts_with("64 WA"));
    browser.wait_until(
        "document.querySelector('.tests [aria-current]').getBoundingClientRect().top < innerHeight",
    );
}

fn an_innocent_line_is_not_marked(desk: &Desk, browser: &mut Browser<'_>) {
    desk.copy("judges/sort", "sort");
    let ran = desk.sh("orak run --judge sort/judge.py sort/wrong_answer/few_passes.c --html r.html");
    ran.exits(1).stdout_has("they end as").never_says("<--");
    browser.open("r.html");
    assert!(browser.texts(".line.you code").contains(&"7".into()));
    assert_eq!(browser.text(".line.failed"), "");
}

fn a_later_pass_shows_its_own_input(desk: &Desk, browser: &mut Browser<'_>) {
    desk.copy("packages/courier", "courier");
    let ran = desk.sh("orak run courier courier/submissions/wrong_answer --html r.html");
    ran.exits(1).stdout_has("the input of pass 2:\n    | 2 18");
    browser.open("r.html");
    assert_eq!(browser.texts("section details")[..2], ["Input of pass 1 1 17", "Input of pass 2 2 18"]);
}

fn the_wrong_word_of_a_long_line_is_marked(desk: &Desk, browser: &mut Browser<'_>) {
    adding_problem(desk, 9000, 0);
    desk.c("row.c", r#"for (int n; scanf("%d", &n) == 1;) printf("%d ", n == 4321 ? -1 : n + 1);"#);
    desk.sh("orak run add row.c --json r.json; orak merge r.json --html r.html").exits(1);
    browser.open("r.html");
    assert_eq!(browser.text(".line.failed mark"), "-1");
    assert!(browser.text(".line.failed").contains(" 4321 -1 4323 "));
    let is_in_sight = "{ const [mark, box] = ['mark', '.dialogue'].map((one) => document.querySelector(one).getBoundingClientRect());
        box.top < mark.top && mark.bottom < box.bottom }";
    assert_eq!(browser.eval(is_in_sight), true);
}

fn a_scored_grid_tells_verdicts_and_maxima(desk: &Desk, browser: &mut Browser<'_>) {
    desk.put("p/data/secret/b/2.in", "c").put("p/data/secret/b/2.ans", "");
    earns(desk, "s/none.c", ["", ""]);
    desk.c("s/some.c", r#"int test = getchar(); printf(test == 'a' ? "9\n" : test == 'b' ? "12\n" : "");"#);
    desk.sh("orak run p s --html r.html").exits(1);
    browser.open("r.html");
    assert_eq!(browser.texts(".board .cell"), ["WA 0/40", "WA 0/60", "9/40", "WA 12/60"]);
    browser.click("#row-0 .cell a", "0/60");
    assert_eq!(browser.texts(":target summary")[0], "WA secret/b/1");

    // The names of these tests do not tell their subtasks.
    desk.put(
        "ioi/task.yaml",
        "name: x\ntitle: x\ntime_limit: 2\nmemory_limit: 64\ninfile: ''\noutfile: ''\n",
    );
    desk.put("ioi/gen/GEN", "#ST: 30\n5\n#ST: 70\n1\n6\n")
        .put("ioi/gen/generator.py", "import sys\nprint(sys.argv[1])");
    desk.put("ioi/sol/solution.py", "print(input())").c("one.c", r#"puts("1");"#);
    desk.sh("orak run ioi one.c --html ioi.html").exits(1);
    browser.open("ioi.html");
    browser.click(".cell a", "0/70");
    assert_eq!(browser.texts(":target pre").last().unwrap(), "6");
}

fn the_filter_counts_as_the_summary_does_also_after_back(browser: &mut Browser<'_>) {
    browser.open("r.html");
    assert!(browser.text("h1 + p").starts_with("1 with a partial score, 1 rejected."));
    for (kind, name) in [("partial", "s/some.c"), ("failing", "s/none.c")] {
        browser.eval(&format!(
            "kind.value = '{kind}'; kind.dispatchEvent(new Event('change', {{ bubbles: true }}))"
        ));
        assert_eq!(browser.text(".board td.name"), name);
    }
    browser.open("r.html");
    browser.click("#search", "");
    browser.type_text("some");
    browser.leave_and_return();
    browser.wait_until("search.value === 'some' && shown.textContent === '1 of 2 submissions'");
}

fn a_shards_grid_has_the_failure(desk: &Desk, browser: &mut Browser<'_>) {
    desk.sh("cp -r p q; cd q/data/secret; mkdir c; cp a/* c; sed -i s/40/20/ [ac]/test_group.yaml; cp b/2.in b/3.in; touch b/3.ans");
    // This shard decides `a` and `c`, and has only the second test of `b`.
    desk.sh("orak run q s/some.c --shard 1/2 --html r.html")
        .exits(1)
        .stdout_has("tests may have failed in others");
    browser.open("r.html");
    assert_eq!(browser.eval("document.querySelector('.cell.WA a').title"), "secret/b/2");
}

fn the_viewers_keys_follow_the_reader(desk: &Desk, browser: &mut Browser<'_>) {
    losers(desk, &["ignores_swaps.c"; 2], "--case n6/every-1");
    browser.resize(900, 800);
    browser.open("r.html");
    browser.click("#result-0 .line", "late");
    let buttons = "document.querySelector('.controls').offsetTop";
    let place = browser.eval(buttons);
    browser.eval("document.querySelector('.caption').append('more words '.repeat(40))");
    assert_eq!(browser.eval(buttons), place);
    browser.press("End");
    assert_eq!(browser.texts(".counter"), ["Step 9 of 9", "Step 4 of 9"]);
    for korean in ["ㅣ", "Process"] {
        browser.press("Home");
        browser.press_key(json!({ "key": korean, "code": "KeyL", "windowsVirtualKeyCode": 229 }));
        assert_eq!(browser.texts(".counter"), ["Step 4 of 9"; 2]);
    }

    // Only the first viewer's last lines stay on screen.
    browser.eval(
        "document.activeElement.blur(); document.body.style.paddingBottom = '100vh';
        scrollBy(0, document.querySelector('.viewer').getBoundingClientRect().bottom - 30)",
    );
    browser.press("ArrowRight");
    assert_eq!(browser.texts(".counter"), ["Step 4 of 9", "Step 5 of 9"]);
    browser.resize(1280, 800);
}

fn a_baseline_tells_better_from_worse(desk: &Desk, browser: &mut Browser<'_>) {
    desk.c("two/a.c", r#"puts("SK");"#).c("two/b.c", "");
    desk.sh("orak run 9660 two --case n1 --json old.json; cd two; mv a.c c; mv b.c a.c; mv c b.c");
    desk.sh("orak run 9660 two --case n1 --baseline old.json --html r.html").exits(1);
    browser.open("r.html");
    assert_eq!(browser.text("h2:has(+ .changes)"), "Since the baseline");
    assert!(
        browser.text(".changes .worse").starts_with("broke")
            && browser.text(".changes .better").starts_with("fixed")
    );
    let colours = browser
        .eval("[...document.querySelectorAll('.changes li')].map((one) => getComputedStyle(one).color)");
    assert_ne!(colours[0], colours[1]);
}

fn scores_are_plotted_against_a_baseline(browser: &mut Browser<'_>) {
    let desk = scored(["unbounded"; 3]);
    earns(&desk, "a.c", ["1000\\n", "2000\\n"]);
    desk.sh("orak run p a.c --json old.json").exits(0);
    earns(&desk, "a.c", ["1100\\n", "1500\\n"]);
    desk.sh("orak run p a.c --baseline old.json --html r.html").exits(0);
    browser.open(desk.path("r.html").to_str().unwrap());
    let points = "[...document.querySelectorAll('.plot g')]
        .map((point) => [point.classList[0], point.textContent, ...[...point.querySelectorAll('circle')].map((dot) => dot.cy.baseVal.value)])";
    assert_eq!(
        browser.eval(points),
        json!([
            ["better", "secret/a/1: 1000 -> 1100", 210, 190],
            ["worse", "secret/b/1: 2000 -> 1500", 10, 110]
        ])
    );
    fits_a_phone(browser);
}

fn effort_is_plotted_against_size(desk: &Desk, browser: &mut Browser<'_>) {
    let start = "import random\nn = random.randint(1, 5)\nprint(n)\n";
    desk.put("lines.py", format!("{start}for _ in range(n): input()\nassert n < 5"));
    desk.put("once.py", format!("{start}input()"));
    desk.c("lines.c", r#"int n; scanf("%d", &n); while (n--) puts("x");"#).c("once.c", r#"puts("x");"#);
    desk.sh("orak run --judge lines.py lines.c --games 5 --json r.json; orak merge r.json --html r.html")
        .exits(1);
    browser.open("r.html");
    assert!(browser.texts(".plot figcaption")[0].starts_with("Exchanges against size"));
    let points = "[...document.querySelector('.plot').querySelectorAll('g')].map((point) =>
        [point.classList[0], point.textContent, ...['cx', 'cy'].map((axis) => +point.lastChild.getAttribute(axis))])";
    let points = browser.eval(points);
    assert_eq!(points[0], json!(["same", "game/1: AC, size 1, 1 exchange", 100, 170]));
    assert_eq!(points[2], json!(["same", "game/3: AC, size 3, 3 exchanges", 447.5, 90]));
    assert_eq!(points[4], json!(["worse", "game/5: WA, size 5, 5 exchanges", 795, 10]));
    fits_a_phone(browser);

    desk.sh("orak run --judge once.py once.c --games 5 --html r.html").exits(0);
    browser.open("r.html");
    assert!(browser.text(".plot figcaption").starts_with("CPU time against size"));
    assert_eq!(browser.texts(".plot circle").len(), 5);
}

fn a_lost_game_names_its_draws_and_its_odds(desk: &Desk, browser: &mut Browser<'_>) {
    desk.put("coins.py", "import random\ncoins = random.randint(1, 9)\nprint(coins)\nassert input() == 'x'");
    let mut report = desk.c("y.c", r#"puts("y");"#).json("run --judge coins.py y.c").exits(1).report();
    // No real contestant would win the same number each time.
    report["results"][0]["counterexample"]["replays"] = json!({ "lost": 7, "games": 20 });
    desk.put("r.json", report.to_string()).sh("orak merge r.json --html r.html").exits(1);
    browser.open("r.html");
    let message = &browser.texts("section pre")[0];
    for words in
        ["draws: coins=1", "played again, it lost 7 of 20", "with uniform draws it lost 5 of 5 games"]
    {
        assert!(message.contains(words), "{message}");
    }
}

fn a_week_has_a_row_for_everyone(desk: &Desk, browser: &mut Browser<'_>) {
    for problem in ["one", "two"] {
        desk.put(&format!("week/{problem}/1.in"), "").put(&format!("week/{problem}/1.out"), problem);
        desk.c(&format!("class/kim/{problem}.c"), r#"puts("one");"#);
    }
    desk.put("class/park/one.c.txt", "");
    desk.sh("orak run --problems week class --html r.html").exits(1);
    browser.open("r.html");
    assert_eq!(browser.text("#people thead"), "Person Solved one two Not judged");
    assert_eq!(browser.texts("#people tbody tr"), ["kim 1 AC WA", "park 0 class/park/"]);
    browser.click("#people .cell a", "WA");
    assert_eq!(browser.text(":target h2"), "WA class/kim/two.c");
    fits_a_phone(browser);
}

#[test]
fn a_finding_about_the_judge_has_a_section_with_its_dialogue() {
    need!("gcc", "chromium");
    let desk =
        package(&[NO_RANGE_CHECK, ("    bits[one] = 1;", "bits[one] = 1; fputs(\"<img src=x>\", stderr);")]);
    desk.sh("orak check p --json r.json").exits(3);
    desk.sh("orak merge r.json --html r.html").exits(3);
    let mut browser = Browser::start(&desk);
    browser.open("r.html");
    assert!(browser.text(".strength li").starts_with("right solutions use up to"));
    browser.click("#attacks + table a", "fault");
    assert_eq!(browser.text(":target h2"), "fault p/output_validator");
    assert!(browser.text(":target .line.failed").contains("? 2147483647"));
    assert!(browser.texts(":target pre").last().unwrap().starts_with("replay: orak replay"));
    assert_eq!(browser.eval("document.querySelectorAll('img').length"), 0);
    fits_a_phone(&mut browser);
}
