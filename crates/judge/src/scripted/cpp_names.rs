//! Finds the variables that take a C++ script's draws. `orak.h` knows only the line of a call, so they are read
//! from that line's text.

const DRAWS: [&str; 6] = ["randint", "uniform", "random", "choice", "sample", "shuffle"];

/// The `name` lines that the script would log if it knew them. A line with a nameless draw gets none, since
/// a site's names are taken in turn.
pub(super) fn name_lines(source: &str) -> String {
    let mut lines = String::new();
    for (line, number) in source.lines().zip(1..) {
        let code = line.split("//").next().unwrap_or_default();
        let mut names = Vec::new();
        for (bracket, _) in code.match_indices('(') {
            let function = last_name(&code[..bracket]);
            if !DRAWS.contains(&function) {
                continue;
            }
            let before = code[..bracket].trim_end().trim_end_matches(function);
            let is_fair = before.ends_with("fair.") || before.ends_with("fair::");
            let suffix = if is_fair || function == "random" { ".c" } else { "" };
            let before =
                before.trim_end_matches("fair.").trim_end_matches("fair::").trim_end_matches("orak::");
            let variable = variable_of(function, before.trim_end(), &code[bracket + 1..]);
            names.push(variable.map(|variable| format!("name {number}{suffix} {variable}\n")));
        }
        lines.extend(names.into_iter().collect::<Option<String>>());
    }
    lines
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn last_name(code: &str) -> &str {
    code.trim_end().rsplit(|letter| !is_in_name(letter)).next().unwrap_or_default()
}

/// `before` ends where the call starts, and `rest` starts with its arguments.
fn variable_of(function: &str, before: &str, rest: &str) -> Option<String> {
    let (arguments, after) = split_at_closing(rest)?;
    if function == "shuffle" {
        return arguments.chars().all(is_in_name).then(|| arguments.into());
    }
    let is_whole = after.trim_start().starts_with([';', ',', ')']);
    let (name, is_item) = match before.strip_suffix(".push_back(").or(before.strip_suffix(".emplace_back(")) {
        Some(list) => (last_name(list), true),
        None => assigned(before.strip_suffix('=')?.trim_end()),
    };
    let holding = match (is_whole, is_item) {
        (false, _) => " derived",
        (true, true) => " item",
        (true, false) => "",
    };
    (!name.is_empty()).then(|| format!("{name}{holding}"))
}

/// The variable at the end of `target`, and whether only an item of it is assigned.
fn assigned(target: &str) -> (&str, bool) {
    if target.ends_with(']') {
        let statement = target.rsplit([';', ')', '{', ',']).next().unwrap_or_default();
        return (last_name(statement.split('[').next().unwrap_or_default()), true);
    }
    let name = last_name(target);
    // `for (int& x : items) x = ...`
    match target.trim_end_matches(name).trim_end().strip_suffix(')').and_then(|head| head.rsplit_once(':')) {
        Some((item, items)) if last_name(item) == name => (last_name(items), true),
        _ => (name, false),
    }
}

/// The text before the bracket that closes a call, and the text after it.
fn split_at_closing(rest: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (place, letter) in rest.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' if depth == 0 => return Some((&rest[..place], &rest[place + 1..])),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_names_its_draws_or_none_of_them() {
        for (line, names) in [
            ("int n = orak::randint(1, 9), k = randint(1, f(n));", "1 n|1 k"),
            ("for (auto& x : a) x = orak::fair.randint(0, 1);", "1.c a item"),
            ("for (int i = 0; i < n; i++) g[i][j] = orak::choice(s);", "1 g item"),
            ("v.push_back(orak::uniform(0, 1)); orak::shuffle(v);", "1 v item|1 v"),
            ("int even = orak::randint(1, 9) * 2; // m = randint(1, 2);", "1 even derived"),
            ("int n = orak::randint(1, 9); if (n == orak::randint(1, 2)) {", ""),
            ("sum += orak::randint(1, 9);", ""),
        ] {
            let found = name_lines(line).replace("name ", "");
            assert_eq!(found.lines().collect::<Vec<_>>().join("|"), names, "{line}");
        }
    }
}
