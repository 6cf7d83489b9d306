//! The project's own suite.

use insta_cmd::assert_cmd_snapshot;
use sha2::{Digest, Sha256};

use crate::snapshot::filtered;
use crate::support::{Desk, list, text, without_measurements};

/// The sources of 28697 that play most of its suite: the right ones, and those that lose only a large game.
const LONG_PLAYERS: &str = "accepted/* wrong_answer/{egg_numbers_in_a_byte,first_when_divisible_by_4,follows_*,\
    gives_up_above_1000,last_block_of_384,misses_basket_10000,overlooks_basket_8192,places_in_a_byte,\
    plays_on_in_large_odd_rings,reads_three_digits,room_for_1400_runs,trusts_a_full_window,trusts_the_next_page}.c";
/// The verdict and the problem already say where a fixture lies.
const FOLDERS: (&str, &str) = (r"(fixtures|long)/(\S+/)?", "");

/// A copy of `fixtures` without the short judges, from which [`LONG_PLAYERS`] have moved to the suite `long`.
fn split_suite() -> Desk {
    let desk = Desk::new();
    desk.copy(".", "fixtures").sh("rm -r fixtures/{exports,judges,releases}; mkdir -p long/28697").exits(0);
    desk.sh(&format!("cd fixtures/28697; cp --parents {LONG_PLAYERS} ../../long/28697 && rm {LONG_PLAYERS}"))
        .exits(0);
    desk
}

#[test]
fn every_quick_fixture_gets_its_verdict() {
    need!("gcc", "g++", "python3");
    let shares = (r"up to \d+% of the memory.*", "[SHARES]");
    let dialogues = (r"(?m)^  (the input of pass|(last )?exchanges \(|  |replay: ).*\n", "");
    let _filters = filtered(&[FOLDERS, shares, dialogues]);
    assert_cmd_snapshot!(split_suite().command("orak check"), @r"
    success: true
    exit_code: 0
    ----- stdout -----
    ok    ILE  28697    never_flushes.c  [USAGE]  you did not flush: `late` was still in your output buffer while you waited for input
    ok    ILE  28697    omits_the_newline.c  [USAGE]  you printed `3` with no newline after it, so Jooyoung cannot tell that the word is complete
    ok    ILE  28697    waits_for_egg_1.c  [USAGE]  you waited for input, but it was your turn to place egg 2 or shout
    ok    OLE  28697    blank_lines.c  [USAGE]  it printed more than the output limit of 4 MiB
    ok    WA   28697    prints_a_prompt.cpp  [USAGE]  you opened with `Enter`, where only `first` or `late` will do
    ok    RE   28697    exits_with_3.c  [USAGE]  your program won the game, but then it exited with code 3
    ok    TLE  28697    spins_after_winning.c  [USAGE]  your program won the game, but then it used more than the time limit of 1 s
    ok    WA   28697    always_first.c  [USAGE]  you chose `first` where `late` would have won
    ok    WA   28697    answers_her_shout.c  [USAGE]  you printed `2` after the game had ended
    ok    WA   28697    counts_from_zero.c  [USAGE]  your egg 2 in basket 2 made the position unsafe; basket 3 would have kept it safe
    ok    WA   28697    either_view_will_do.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    ignores_swaps.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    leaves_out_the_last_egg.c  [USAGE]  you stopped before the game was over: it was your turn to place egg 4 or shout
    ok    WA   28697    lower_case_shout.py  [USAGE]  you printed `orakgo` for egg 2, which is neither a basket from 1 to 3 nor `orakGo`
    ok    WA   28697    never_shouts.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    no_wrap_around.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 2 would have kept the win
    ok    WA   28697    one_neighbour_will_do.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    only_checks_left.c  [USAGE]  egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    only_checks_right.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    only_sees_triples.c  [USAGE]  egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    pads_with_zeros.py  [USAGE]  you printed `03` for egg 2, which is neither a basket from 1 to 4 nor `orakGo`
    ok    WA   28697    shouts_after_the_last_egg.c  [USAGE]  you printed `orakGo` after the game had ended
    ok    WA   28697    shouts_at_2_mod_4.c  [USAGE]  you shouted after egg 1, but the position was safe; egg 2 in basket 3 would have kept the win
    ok    WA   28697    shouts_at_any_even.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win
    ok    WA   28697    shouts_while_odds_remain.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win
    ok    WA   28697    skips_first_swap.c  [USAGE]  egg 5 in basket 2 made the position unsafe; you placed egg 6 where `orakGo` would have won
    ok    WA   28697    skips_the_last_chance.c  [USAGE]  egg 19 in basket 22 made the position unsafe; you placed egg 20 where `orakGo` would have won
    ok    WA   28697    stale_places.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    swaps_own_moves_only.c  [USAGE]  you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win
    ok    WA   28697    takes_evens_too_soon.c  [USAGE]  your egg 4 in basket 2 made the position unsafe; basket 5 would have kept it safe
    ok    WA   28697    trusts_place_two.c  [USAGE]  egg 3 in basket 6 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    trusts_the_seam.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA   28697    wants_both_views_safe.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 5 would have kept the win
    ok    WA   28697    wrong_then_crashes.c  [USAGE]  you opened with `second`, where only `first` or `late` will do
    ok    AC   31541    runs.cpp  [USAGE]  passed 51 cases
    ok    WA   31541    doubles.cpp  [USAGE]  query 1, n = 9218305487273991: expected `kidw0124`, but you printed `eoaud0108`
    ok    WA   31541    off_by_one.cpp  [USAGE]  query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`
    ok    WA   31541    short_output_buffer.cpp  [USAGE]  query 950001, n = 676778415141145941: expected `eoaud0108`, but your output had ended
    ok    WA   31541    stops_at_100000.cpp  [USAGE]  query 100001, n = 77857: expected `kidw0124`, but your output had ended
    ok    WA   31541    table_stops_at_largest.cpp  [USAGE]  query 1, n = 4: expected `eoaud0108`, but you printed `kidw0124`
    ok    WA   31541    table_too_short.cpp  [USAGE]  query 1, n = 161003686678495240: expected `eoaud0108`, but you printed `kidw0124`
    ok    AC   9660     mod7.c  [USAGE]  passed 144 cases
    ok    AC   9660     mod7.py  [USAGE]  passed 144 cases
    ok    CE   9660     missing_semicolon.c  [USAGE]  [COMPILER'S ERROR]
    ok    MLE  9660     table.c  [USAGE]  it needed more than the memory limit of 128 MiB
    ok    RE   9660     divides_by_zero.py  [USAGE]  it exited with code 1: ZeroDivisionError
    ok    TLE  9660     counts_up.c  [USAGE]  it used more than the time limit of 1 s
    ok    WA   9660     parity.py  [USAGE]  query 1, n = 4: expected `SK`, but you printed `CY`
    ok    WA   9660     takes_off_whole_blocks.c  [USAGE]  query 1, n = 700000: expected `CY`, but you printed `SK`
    ok    WA   9660     unsigned_int.c  [USAGE]  query 1, n = 4294967296: expected `SK`, but you printed `CY`
    ok    AC   courier  shifts.c  [USAGE]  passed 1 case
    ok    WA   courier  forgets.c  [USAGE]  the validator rejected it: that is not the number to send
    ok    AC   guess    bisect.c  [USAGE]  passed 4 cases; at most 7 exchanges (case secret/100)
    ok    MLE  guess    hoards_memory.c  [USAGE]  it needed more than the memory limit of 64 MiB
    ok    ILE  guess    never_flushes.c  [USAGE]  you did not flush: `50` was still in your output buffer while you waited for input
    ok    WA   guess    counts_up.c  [USAGE]  the interactor rejected it: out of guesses
    ok    AC   halve    halve.c  [USAGE]  passed 2 cases
    ok    AC   halve    two_files  [USAGE]  passed 2 cases
    ok    WA   halve    rounds_down.c  [USAGE]  line 1 of the answer: expected `2.5`, but you printed `2`
    ok    WA   28697    28697-missed-shout-1.jsonl  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    ILE  28697    28697-no-flush-1.jsonl  [USAGE]  you did not flush: `late` was still in your output buffer while you waited for input
    ok    WA   28697    28697-not-utf8-1.jsonl  [USAGE]  you opened with `\xFF\x00`, where only `first` or `late` will do
    ok    AC   28697    28697-typed.interaction  [USAGE]  passed 1 case; at most 3 exchanges (case 28697-typed.interaction)
    ok    AC   28697    28697-won-1.jsonl  [USAGE]  passed 1 case; at most 5 exchanges (case n8/patient)
    ok    AC   31541    31541-group3-shuffled-1.jsonl  [USAGE]  passed 1 case
    ok    AC   31541    31541-group4-largest-1.jsonl  [USAGE]  passed 1 case
    ok    AC   31541    31541-group4-magnitudes-1.jsonl  [USAGE]  passed 1 case
    ok    WA   31541    31541-wrong-query-1.jsonl  [USAGE]  query 6, n = 672110269665839331: expected `eoaud0108`, but you printed `kidw0124`
    ok    WA   9660     9660-wrong-1.jsonl  [USAGE]  query 1, n = 4: expected `SK`, but you printed `CY`

    The tests of courier:
      right solutions use [SHARES]

    The tests of guess:
      right solutions use [SHARES]
      bisect.c sends 7 lines on secret/100, and is rejected if it repeats a question

    The tests of halve:
      right solutions use [SHARES]

    output_validator: warning in courier, case secret/1
      the validator accepts a contestant that prints `2147483647` for `18`

    output_validator: warning in courier, case secret/1
      the validator accepts a contestant that prints `banana` after the end

    output_validator: warning in guess, case sample/1
      the interactor accepts a contestant that prints `2147483647` for `50`

    output_validator: warning in guess, case secret/50
      the interactor accepts a contestant that prints `banana` after the end

    69 as expected, 2 other files passed over.

    ----- stderr -----
    note: the time limit of halve is 1 s, derived from its submissions; --time-limit sets another
    ");
}

#[test]
#[ignore = "slow: twenty sources play up to 1,400 games each"]
fn every_long_player_gets_its_verdict() {
    need!("gcc", "g++");
    let _filters = filtered(&[FOLDERS]);
    assert_cmd_snapshot!(split_suite().command("orak check long"), @"
    success: true
    exit_code: 0
    ----- stdout -----
    ok    AC  28697  at_random.c  [USAGE]  passed 1427 cases; [THE LONGEST GAME]
    ok    AC  28697  evens_first.cpp  [USAGE]  passed 1427 cases; [THE LONGEST GAME]
    ok    AC  28697  highest_odd.c  [USAGE]  passed 1427 cases; [THE LONGEST GAME]
    ok    AC  28697  lowest_odd.c  [USAGE]  passed 1427 cases; [THE LONGEST GAME]
    ok    AC  28697  odd_white_space.c  [USAGE]  passed 1427 cases; at most 4 exchanges (case n3/patient)
    ok    AC  28697  reads_to_the_end.c  [USAGE]  passed 1427 cases; [THE LONGEST GAME]
    ok    WA  28697  egg_numbers_in_a_byte.c  [USAGE]  your move for egg 258 breaks a rule: basket 200 already holds egg 256
    ok    WA  28697  first_when_divisible_by_4.c  [USAGE]  you chose `first` where `late` would have won
    ok    WA  28697  follows_few_swaps.c  [USAGE]  egg 103 in basket 204 made the position unsafe; you placed egg 104 where `orakGo` would have won
    ok    WA  28697  follows_many_swaps.c  [USAGE]  egg 8123 in basket 2 made the position unsafe; you placed egg 8124 where `orakGo` would have won
    ok    WA  28697  gives_up_above_1000.c  [USAGE]  egg 3 in basket 2 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA  28697  last_block_of_384.c  [USAGE]  egg 3 in basket 298 made the position unsafe; you placed egg 4 where `orakGo` would have won
    ok    WA  28697  misses_basket_10000.c  [USAGE]  you shouted after egg 9999, but the position was safe; egg 10000 in basket 2 would have kept the win
    ok    WA  28697  overlooks_basket_8192.c  [USAGE]  your move for egg 8192 breaks a rule: there is no basket 8194: they are numbered 1 to 8192
    ok    WA  28697  places_in_a_byte.c  [USAGE]  you shouted after egg 5, but the position was safe; egg 6 in basket 4 would have kept the win
    ok    WA  28697  plays_on_in_large_odd_rings.c  [USAGE]  n = 101 is odd, so the position was unsafe from egg 1 on; you placed egg 2 where `orakGo` would have won
    ok    WA  28697  reads_three_digits.c  [USAGE]  you shouted after egg 3, but the position was safe; egg 4 in basket 4 would have kept the win
    ok    WA  28697  room_for_1400_runs.c  [USAGE]  you shouted after egg 2801, but the position was safe; egg 2802 in basket 4 would have kept the win
    ok    WA  28697  trusts_a_full_window.c  [USAGE]  egg 205 in basket 104 made the position unsafe; you placed egg 206 where `orakGo` would have won
    ok    WA  28697  trusts_the_next_page.c  [USAGE]  egg 5 in basket 4094 made the position unsafe; you placed egg 6 where `orakGo` would have won

    20 as expected.

    ----- stderr -----
    ");
}

#[test]
fn a_bare_run_accepts_the_three_reference_solvers_on_the_same_cases_as_ever() {
    let ran = Desk::new().json("run").exits(0);
    assert!(!ran.err.contains('\x1B'), "a pipe gets plain lines");
    let report = without_measurements(ran.report());
    assert!(report["complete"] == true && report["shard"].is_null() && report["sandbox"]["confined"] == true);
    let mut rows = String::new();
    for result in list(&report["results"]) {
        let digest = Sha256::digest(result["cases"].to_string());
        rows += &format!("{} {} {:02x?}\n", text(&result["problem"]), text(&result["verdict"]), &digest[..4]);
    }
    insta::assert_snapshot!(rows, @"
    28697 AC [b2, 03, 48, 07]
    31541 AC [97, 54, 4d, 98]
    9660 AC [cf, 84, b5, c0]
    ");
}

/// These have no snapshot, because how far a scripted game shrinks can depend on the machine's speed.
#[test]
#[ignore = "slow: it plays and shrinks thousands of games"]
fn every_short_judge_catches_its_wrong_contestant() {
    need!("gcc", "python3");
    let desk = Desk::new();
    let report = desk.copy("judges", "judges").json("check judges --no-shrink").exits(0).report();
    assert!(list(&report["results"]).iter().filter(|row| row["verdict"] != "AC").count() >= 15);
}

#[test]
#[ignore = "slow: fifty sources on three seeds"]
fn the_wrong_ones_are_caught_on_other_seeds_too() {
    need!("gcc", "python3");
    let desk = Desk::new();
    desk.put("suite/28697/README", "")
        .copy("28697/wrong_answer", "suite/28697/wrong_answer")
        .copy("31541", "suite/31541");
    for seed in [1, 2, u64::MAX] {
        desk.sh(&format!("orak check suite --no-shrink --seed {seed}")).exits(0);
    }
}
