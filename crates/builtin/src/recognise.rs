//! Tells from a path or a typed dialogue which of our problems it is about, if any.

use std::path::Path;

use anyhow::Result;
use orak_model::transcript::{Side, Transcript};

use super::Builtin;

/// Our ids are Baekjoon's. Other judges use the same numbers for other problems.
const BAEKJOON: [&str; 5] = ["boj", "baekjoon", "backjoon", "acmicpc", "백준"];
const OTHER_JUDGES: &str = "swea swexpert swexpertacademy programmers 프로그래머스 jungol 정올 codeup 코드업 \
    codetree 코드트리 softeer 소프티어 goorm goormlevel 구름 algospot koistudy codeforces cf atcoder leetcode \
    codechef hackerrank hackerearth topcoder kattis uva spoj poj hdu zoj loj uoj qoj aoj luogu timus acmp eolymp \
    yukicoder cses dmoj lightoj beecrowd euler projecteuler";

/// The judge that a file's or folder's name mentions.
#[derive(PartialEq)]
enum Site {
    Baekjoon,
    Other,
}

fn site_named_in(name: &str) -> Option<Site> {
    let name = name.to_lowercase();
    let mut words: Vec<String> = name.split(|letter: char| !letter.is_alphabetic()).map(Into::into).collect();
    // As in `SW Expert Academy`.
    words.push(words.concat());
    let mentions = |known: &str| words.iter().any(|word| word == known);
    if BAEKJOON.into_iter().any(mentions) {
        return Some(Site::Baekjoon);
    }
    OTHER_JUDGES.split_whitespace().any(mentions).then_some(Site::Other)
}

impl Builtin {
    /// The problem that a path names: the last part with exactly one of our ids as a whole number,
    /// unless the nearest judge that is named there or above is not Baekjoon.
    pub fn named_in(path: &Path) -> Option<Self> {
        let path = orak_files::normalised(&std::path::absolute(path).ok()?);
        let names: Vec<_> = path.iter().rev().map(|name| name.to_string_lossy()).collect();
        let place = names.iter().position(|name| !Self::ids_in(name).is_empty())?;
        let site = names[place..].iter().find_map(|name| site_named_in(name));
        match Self::ids_in(&names[place])[..] {
            [problem] if site != Some(Site::Other) => Some(problem),
            _ => None,
        }
    }

    fn ids_in(name: &str) -> Vec<Self> {
        let numbers: Vec<&str> = name
            .split(|letter: char| !letter.is_ascii_digit())
            .map(|digits| digits.trim_start_matches('0'))
            .collect();
        Self::ALL.into_iter().filter(|problem| numbers.contains(&problem.id())).collect()
    }

    /// The problem of a transcript. For a typed dialogue that is a guess from its words and its
    /// path, and `None` if neither is one of ours.
    pub fn of_transcript(transcript: &Transcript, path: &Path) -> Result<Option<Self>> {
        if !transcript.header.problem.is_empty() {
            return transcript.header.problem.parse().map(Some);
        }
        Ok(Self::by_words(transcript).or_else(|| Self::named_in(path)))
    }

    fn by_words(transcript: &Transcript) -> Option<Self> {
        let [pass] = &transcript.passes[..] else { return None };
        let [judge, contestant] = [Side::Judge, Side::Contestant].map(|side| pass.dialogue.all_of(side));
        let [judge, contestant] = [&judge, &contestant].map(|bytes| String::from_utf8_lossy(bytes));
        let words = || judge.split_whitespace().chain(contestant.split_whitespace());
        let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
        // Many games start with `first`. Ours says nothing else but single numbers.
        let opens_like_ours = matches!(contestant.split_whitespace().next(), Some("first" | "late"))
            && judge.lines().all(|line| is_number(&line.trim()))
            && words().filter(|word| !is_number(word)).count() == 1;
        match contestant.split_whitespace().last() {
            Some("kidw0124" | "eoaud0108") => Some(Self::StoneRow),
            Some("SK" | "CY") => Some(Self::StonePile),
            _ if opens_like_ours || words().any(|word| word == "orakGo") => Some(Self::Eggs),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_its_problem() {
        for (path, id) in [
            ("/9660.py", Some("9660")),
            ("/09660.c", Some("9660")),
            ("/Gold/9660. 돌 게임 6/a.cc", Some("9660")),
            ("/9660/boj28697_v2.cpp", Some("28697")),
            ("/19660.py", None),
            ("/96600.py", None),
            ("/9660-or-31541.py", None),
            ("/SWEA/D5/9660. 번호 붙이기/a.py", None),
            ("/SW Expert Academy/9660.py", None),
            ("/study/swea9660.py", None),
            ("/프로그래머스/2/9660/a.py", None),
            ("/SWEA/../9660.py", Some("9660")),
            ("/codeforces/백준/9660.py", Some("9660")),
            ("/boj/9660/leetcode_style.py", Some("9660")),
            ("/sweater/9660.py", Some("9660")),
        ] {
            assert_eq!(Builtin::named_in(path.as_ref()).map(Builtin::id), id, "{path}");
        }
    }
}
