use std::collections::HashMap;

use super::*;
use crate::Verdict::{Ac, Je, Re, Tle, Wa};

/// Results by name. It notes which were asked for, and its grader counts the accepted members.
#[derive(Default)]
struct Known {
    marks: HashMap<String, Mark>,
    played: Vec<String>,
}

impl Marks for Known {
    fn cases(&mut self, names: &[Arc<str>], on_reject: OnReject) -> Vec<Option<Mark>> {
        let mut marks = Vec::new();
        for name in names {
            let mark = self.marks.get(&**name).copied();
            self.played.extend(mark.map(|_| name.to_string()));
            marks.push(mark);
            if on_reject == OnReject::Stop && mark.is_some_and(Mark::fails) {
                break;
            }
        }
        marks
    }

    fn grade(&mut self, _: &str, arguments: &[String], members: &[Mark]) -> Grade {
        if !arguments.is_empty() {
            return Grade::Fault("it crashed".into());
        }
        Grade::Given(Mark::new(Ac, members.iter().filter(|mark| !mark.fails()).count() as f64))
    }
}

fn known(marks: &[(&str, Verdict, f64)]) -> Known {
    let marks = marks.iter().map(|&(name, verdict, score)| (name.into(), Mark::new(verdict, score)));
    Known { marks: marks.collect(), played: Vec::new() }
}

fn leaf(name: &str, scoring: GroupScoring, cases: &str) -> ScoredGroup {
    ScoredGroup {
        name: name.into(),
        scoring,
        parts: vec![ScoredPart::Cases(cases.split(' ').map(Into::into).collect())],
    }
}

fn tree(scoring: GroupScoring, groups: Vec<ScoredGroup>) -> Scheme {
    let parts = groups.into_iter().map(ScoredPart::Group).collect();
    Scheme { objective: Objective::Max, root: ScoredGroup { name: String::new(), scoring, parts } }
}

#[test]
fn each_rule_gives_its_verdict_and_score() {
    use {Aggregate as A, GroupVerdict as V};
    let plain = GroupScoring::sum(None);
    for (scoring, expected) in [
        (plain.clone(), (Wa, 9.0)),
        (GroupScoring { aggregate: A::Max, verdict: V::WorstError, ..plain.clone() }, (Re, 6.0)),
        (GroupScoring { aggregate: A::Average, verdict: V::AlwaysAccept, ..plain.clone() }, (Ac, 1.8)),
        (GroupScoring { aggregate: A::Min, accept_if_any: true, ..plain.clone() }, (Ac, 0.0)),
        (GroupScoring { on_reject: OnReject::Stop, weight: 2.0, ..plain.clone() }, (Wa, 6.0)),
        (GroupScoring { aggregate: A::Custom(Vec::new()), ..plain.clone() }, (Ac, 2.0)),
        (GroupScoring::all_or_nothing(5.0), (Wa, 0.0)),
    ] {
        let scheme = Scheme { objective: Objective::Max, root: leaf("", scoring.clone(), "a b c d e") };
        let mut marks =
            known(&[("a", Ac, 3.0), ("b", Wa, 0.0), ("c", Tle, 0.0), ("d", Re, 0.0), ("e", Ac, 6.0)]);
        assert_eq!(scheme.score(&mut marks).unwrap().total, Some(expected), "{scoring:?}");
    }
}

#[test]
fn a_failure_ends_its_group_and_those_that_require_it() {
    let requiring = GroupScoring { requires: vec!["one".into()], ..GroupScoring::all_or_nothing(30.0) };
    let scheme = tree(
        GroupScoring::sum(Some(100.0)),
        vec![
            leaf("sample", GroupScoring { counts: false, ..GroupScoring::sum(None) }, "s"),
            leaf("one", GroupScoring::all_or_nothing(20.0), "a b"),
            leaf("two", requiring, "c"),
            leaf("three", GroupScoring::weighted_min(50.0), "d e"),
        ],
    );
    let mut marks = known(&[
        ("s", Ac, 7.0),
        ("a", Tle, 0.0),
        ("b", Ac, 1.0),
        ("c", Ac, 1.0),
        ("d", Ac, 0.5),
        ("e", Ac, 1.0),
    ]);
    let standing = scheme.score(&mut marks).unwrap();
    assert_eq!((standing.total, standing.max_score), (Some((Tle, 25.0)), Some(100.0)));
    assert_eq!(marks.played, ["s", "a", "d", "e"]);
    let groups: Vec<_> =
        standing.groups.iter().map(|group| (&*group.name, group.score, group.skipped)).collect();
    assert_eq!(
        groups,
        [("sample", 7.0, false), ("one", 0.0, false), ("two", 0.0, true), ("three", 25.0, false)]
    );
}

#[test]
fn a_fault_of_the_problem_is_never_a_score() {
    let lenient = GroupScoring { verdict: GroupVerdict::AlwaysAccept, ..GroupScoring::sum(None) };
    let crashing = GroupScoring { aggregate: Aggregate::Custom(vec!["crash".into()]), ..lenient.clone() };
    for (scoring, verdict, fault) in [
        (
            GroupScoring::sum(Some(1.0)),
            Ac,
            Some("the group g cannot be scored: its score of 2 is above its maximum of 1"),
        ),
        (crashing, Ac, Some("the group g cannot be scored: it crashed")),
        (lenient.clone(), Je, None),
    ] {
        let scheme = tree(lenient.clone(), vec![leaf("g", scoring, "a")]);
        let standing = scheme.score(&mut known(&[("a", verdict, 2.0)])).unwrap();
        assert_eq!((standing.total.unwrap().0, standing.fault.as_deref()), (Je, fault));
    }
}

#[test]
fn equal_shares_add_up_to_the_maximum() {
    for count in 1..200 {
        let marks = vec![Mark::new(Ac, 100.0 / f64::from(count)); count as usize];
        assert_eq!(GroupScoring::sum(None).combine(&marks, true).score, Some(100.0), "{count}");
    }
}

#[test]
fn a_score_is_rounded_only_as_its_group_says() {
    for (decimals, most, score, expected) in [
        (None, 1e12, 123_456_789_012.25, 123_456_789_012.25),
        (Some(0), 25.0, 12.5, 12.0),
        (Some(0), 12.5, 12.5, 12.5),
        (Some(0), 12.75, 12.6, 12.75),
        (Some(2), 25.0, 2.675, 2.67),
        (Some(6), 100.0, 200.0 / 3.0, 66.666667),
        (Some(6), 100.0, 101.0, 101.0),
    ] {
        let scoring = GroupScoring { decimals, ..GroupScoring::sum(Some(most)) };
        assert_eq!(scoring.combine(&[Mark::new(Ac, score)], true).score, Some(expected), "{score}");
    }
}

#[test]
fn an_award_must_fit_what_the_test_is_worth() {
    use crate::Award::{Fraction, Points};
    let usually = Worth::Usually { accepted: 4.0, rejected: -1.0 };
    for (worth, verdict, award, expected) in [
        (Worth::UpTo(8.0), Ac, None, Ok(Some(8.0))),
        (Worth::UpTo(8.0), Ac, Some(Fraction(0.25)), Ok(Some(2.0))),
        (Worth::UpTo(8.0), Ac, Some(Points(3.0)), Ok(Some(3.0))),
        (Worth::UpTo(20.0 / 3.0), Ac, Some(Points(6.666667)), Ok(Some(20.0 / 3.0))),
        (Worth::UpTo(100.0 / 3.0), Ac, Some(Points(33.333333)), Ok(Some(100.0 / 3.0))),
        (Worth::UpTo(1e9), Ac, Some(Points(999_999_999.5)), Ok(Some(999_999_999.5))),
        (Worth::UpTo(1e9), Ac, Some(Points(1_000_000_001.0)), Err(())),
        (Worth::UpTo(1.0), Ac, Some(Fraction(0.999_999_9)), Ok(Some(0.999_999_9))),
        (Worth::UpTo(8.0), Ac, Some(Points(9.0)), Err(())),
        (Worth::UpTo(8.0), Ac, Some(Fraction(1.5)), Err(())),
        (Worth::UpTo(8.0), Tle, Some(Points(3.0)), Ok(Some(0.0))),
        (Worth::UNBOUNDED, Ac, None, Err(())),
        (Worth::UNBOUNDED, Ac, Some(Points(-1.0)), Err(())),
        (Worth::UNBOUNDED, Ac, Some(Fraction(1.0)), Err(())),
        (Worth::PassFail, Ac, Some(Points(1.0)), Err(())),
        (Worth::Ignored, Ac, Some(Points(1.0)), Ok(None)),
        (Worth::Unstated, Ac, Some(Fraction(0.07)), Ok(Some(7.0))),
        (usually, Wa, None, Ok(Some(-1.0))),
        (usually, Ac, None, Ok(Some(4.0))),
        (usually, Ac, Some(Points(1.0)), Ok(Some(1.0))),
    ] {
        let score = worth.mark(verdict, award.as_ref()).map(|mark| mark.score).map_err(drop);
        assert_eq!(score, expected, "{worth:?} {verdict} {award:?}");
    }
}

/// A seeded stream of numbers.
struct Dice(u64);

impl Dice {
    fn index(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count
    }
}

/// A random tree. Each group may require any that was finished before it.
fn random_group(random: &mut Dice, name: String, finished: &mut Vec<String>) -> ScoredGroup {
    let mut pick = |count: usize| random.index(count);
    let mut scoring = match pick(4) {
        0 => GroupScoring::sum(None),
        1 => GroupScoring::min(None),
        2 => GroupScoring { accept_if_any: true, ..GroupScoring::min(None) },
        _ => GroupScoring::all_or_nothing(10.0),
    };
    scoring.requires.extend(finished.get(pick(20)).cloned());
    let mut parts = Vec::new();
    for index in 0..1 + pick(3) {
        parts.push(if name.len() < 6 && random.index(2) == 0 {
            ScoredPart::Group(random_group(random, format!("{name}/{index}"), finished))
        } else {
            ScoredPart::Cases((0..3).map(|case| format!("{name}/{index}-{case}").into()).collect())
        });
    }
    finished.push(name.clone());
    ScoredGroup { name, scoring, parts }
}

#[test]
fn what_the_shards_play_is_enough_for_the_same_score() {
    for seed in 0..500 {
        let mut random = Dice(seed);
        let root = random_group(&mut random, String::new(), &mut Vec::new());
        let mut all = Known::default();
        for name in root.cases() {
            let mark = if random.index(8) == 0 { Mark::new(Wa, 0.0) } else { Mark::new(Ac, 1.0) };
            all.marks.insert(name.to_string(), mark);
        }
        let scheme = Scheme { objective: Objective::Max, root };
        let mut merged = Known::default();
        for shard in 0..3 {
            let own = scheme.root.cases().into_iter().skip(shard).step_by(3);
            let marks = own.map(|name| (name.to_string(), all.marks[&**name])).collect();
            let mut part = Known { marks, played: Vec::new() };
            scheme.score(&mut part);
            merged.marks.extend(part.played.into_iter().map(|name| (name.clone(), all.marks[&name])));
        }
        let whole = scheme.score(&mut all);
        assert!(whole.as_ref().unwrap().total.is_some());
        assert_eq!(scheme.score(&mut merged), whole, "seed {seed}");
    }
}

#[test]
fn scores_are_written_as_people_write_them() {
    let written = [100.0, 0.0, -0.0, 100.0 / 3.0, -2.5, 1e-9, 123_456_789_012.0].map(format_score);
    assert_eq!(written, ["100", "0", "0", "33.333333", "-2.5", "1.000e-9", "123456789012"]);
}
