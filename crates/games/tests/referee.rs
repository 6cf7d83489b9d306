use orak_games::eggs::{Move, Referee, Turn};

/// Plays words in turn order and returns "won", "open" or the fault's message.
fn outcome(n: usize, words: &str) -> String {
    let mut referee = Referee::new(n).unwrap();
    for word in words.split(' ') {
        match referee.turn() {
            Turn::Jooyoung => referee.jooyoung_plays(Move::parse(word).unwrap()).unwrap(),
            _ => referee.hyeonje_says(word),
        }
    }
    match referee.turn() {
        Turn::Won => "won".into(),
        Turn::Failed(fault) => fault.to_string(),
        Turn::Broken(error) => panic!("{error}"),
        _ => "open".into(),
    }
}

#[test]
fn games_end_as_the_rules_say() {
    for (n, words, expected) in [
        (3, "late orakGo", "won"),
        (4, "late 3 2 4", "won"),
        (4, "late 3 orakGo", "won"),
        (4, "late 3 2", "open"),
        (4, "first 1 2 orakGo", "won"),
        (4, "first 1 3 2 4", "you chose `first` where `late` would have won"),
        (3, "first 1 orakGo", "n = 3 is odd"),
        (3, "late 2 3", "won"),
        (3, "late 2 orakGo", "you placed egg 2 where `orakGo` would have won"),
        (4, "late orakGo", "you shouted after egg 1, but the position was safe; egg 2 in basket 3"),
        (4, "late 2 orakGo", "your egg 2 in basket 2 made the position unsafe; basket 3 would"),
        (4, "late 2 3 4", "you placed egg 4 where `orakGo` would have won"),
        (6, "late 3 6 5 orakGo", "egg 3 in basket 6 made the position unsafe; you placed egg 4"),
        (6, "late 3 6 5 orakGo", "carry egg 3 to place 4, between egg 2 and a later egg"),
        (6, "late 3 4 5 2 6", "won"),
        (6, "late 4 orakGo", "still at place 4, between two later eggs"),
        (4, "first 2", "egg 1 must go into basket 1"),
        (4, "first orakGo", "nobody may shout before egg 1"),
        (4, "late 1", "basket 1 already holds egg 1"),
        (4, "late 5", "there is no basket 5"),
        (4, "late 0", "there is no basket 0"),
        (4, "Late", "you opened with `Late`"),
        (3, "late orakGo 2", "you printed `2` after the game had ended"),
    ] {
        let actual = outcome(n, words);
        assert!(actual.contains(expected), "n = {n}, {words}: {actual}");
    }
}

#[test]
fn only_plain_numbers_are_baskets() {
    for word in ["03", "+3", "-3", "3.0", "orakgo", "３", "99999999999999999999999"] {
        assert!(outcome(4, &format!("late {word}")).contains("neither a basket"), "{word}");
    }
}
