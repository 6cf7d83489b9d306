//! YAML as a tree whose scalars stay as they were typed, and whose every node knows its line.
//!
//! Deserialising would turn the argument `n` into `false` and `1e-3` into `0.001`. Here the reader of a key says
//! what it expects, so `"5"` is as good a number as `5`, and `0.10` as good a word.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, bail, ensure};
use orak_files::Root;
use orak_model::text::snippet;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

const LARGEST_FILE_MIB: u64 = 4;
const DEEPEST_NESTING: usize = 64;
/// Aliases can make a short file stand for a huge tree. This bounds its nodes and text together.
const LARGEST_TREE: usize = 16 << 20;

/// One value in a YAML file. Clones are cheap.
#[derive(Clone, Debug)]
pub(crate) struct Yaml {
    file: Arc<str>,
    line: usize,
    /// With aliases written out.
    size: usize,
    depth: usize,
    /// A scalar with no quotes, which other readers may take for a number.
    is_plain: bool,
    content: YamlContent,
}

#[derive(Clone, Debug)]
enum YamlContent {
    /// Nothing, or a plain `~` or `null`, as it was typed.
    Null(Arc<str>),
    Scalar(Arc<str>),
    List(Arc<[Yaml]>),
    Map(Arc<[(Yaml, Yaml)]>),
}

/// What to make of a key that a map has twice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RepeatedKeys {
    Refused,
    /// As in PyYAML, which some generators of packages rely on.
    LastWins,
}

impl Yaml {
    pub(crate) fn read(root: &Root, path: &Path) -> Result<Self> {
        Self::parse(&root.shown(path), &Self::text_of(root, path)?, RepeatedKeys::Refused)
    }

    /// The file's text, for a caller that changes it before [`Self::parse`].
    pub(crate) fn text_of(root: &Root, path: &Path) -> Result<String> {
        root.read_text(path, LARGEST_FILE_MIB)
    }

    /// `file` is its name in messages. An empty text is null.
    pub(crate) fn parse(file: &str, text: &str, repeated: RepeatedKeys) -> Result<Self> {
        let mut builder = TreeBuilder {
            file: file.into(),
            repeated,
            open: Vec::new(),
            anchors: HashMap::new(),
            document: None,
        };
        for event in Parser::new_from_str(text) {
            match event {
                Ok((event, span)) => builder.take(event, span.start.line())?,
                Err(error) => {
                    bail!("{}: line {}: {}", builder.file, error.marker().line(), snippet(error.info(), 300))
                }
            }
        }
        let nothing = builder.node(1, YamlContent::Null("".into()));
        Ok(builder.document.unwrap_or(nothing))
    }

    /// The file and the line, to start a message with.
    pub(crate) fn place(&self) -> String {
        format!("{}: line {}", self.file, self.line)
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        anyhow!("{}: {cause}", self.place())
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.content, YamlContent::Null(_))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.content, YamlContent::List(_))
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self.content, YamlContent::Map(_))
    }

    /// A map's keys and values, in the order of the file. Null is an empty map.
    pub(crate) fn entries(&self) -> Result<&[(Self, Self)]> {
        match &self.content {
            YamlContent::Map(entries) => Ok(entries),
            YamlContent::Null(_) => Ok(&[]),
            _ => Err(self.error("expected keys and values")),
        }
    }

    /// The value of a map's key. One that is null counts as absent.
    pub(crate) fn get(&self, key: &str) -> Result<Option<&Self>> {
        Ok(self.stated(key)?.filter(|value| !value.is_null()))
    }

    /// The value of a map's key, even if it is null.
    pub(crate) fn stated(&self, key: &str) -> Result<Option<&Self>> {
        Ok(self.entries()?.iter().rfind(|(own, _)| own.scalar() == Some(key)).map(|(_, value)| value))
    }

    /// The same tree with another text for each scalar that is not a key.
    pub(crate) fn with_texts(&self, change: &mut impl FnMut(&str) -> Result<String>) -> Result<Self> {
        let content = match &self.content {
            YamlContent::Null(_) => self.content.clone(),
            YamlContent::Scalar(text) => {
                YamlContent::Scalar(change(text).map_err(|error| self.error(error))?.into())
            }
            YamlContent::List(items) => {
                YamlContent::List(items.iter().map(|item| item.with_texts(change)).collect::<Result<_>>()?)
            }
            YamlContent::Map(entries) => {
                let changed = entries.iter().map(|(key, value)| Ok((key.clone(), value.with_texts(change)?)));
                YamlContent::Map(changed.collect::<Result<_>>()?)
            }
        };
        Ok(Self { content, ..self.clone() })
    }

    /// The value of a map's key, read by a method such as [`Self::number`].
    pub(crate) fn read_key<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key)?.map(read).transpose()
    }

    /// The keys of a map that are not among these.
    pub(crate) fn unknown_keys(&self, known: &[&str]) -> Result<Vec<&Self>> {
        let keys = self.entries()?.iter().map(|(key, _)| key);
        Ok(keys.filter(|key| !key.scalar().is_some_and(|key| known.contains(&key))).collect())
    }

    /// A list's items. Null is an empty list, and any other value a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.content {
            YamlContent::List(items) => items,
            YamlContent::Null(_) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    fn scalar(&self) -> Option<&str> {
        match &self.content {
            YamlContent::Scalar(text) | YamlContent::Null(text) => Some(text),
            YamlContent::List(_) | YamlContent::Map(_) => None,
        }
    }

    /// A scalar, as it was typed.
    pub(crate) fn text(&self) -> Result<&str> {
        self.scalar().ok_or_else(|| self.error("expected a single value"))
    }

    /// A scalar that was typed with no quotes.
    pub(crate) fn unquoted_text(&self) -> Option<&str> {
        if self.is_plain { self.scalar() } else { None }
    }

    /// A truth value, in the words of YAML 1.1 or 1.2.
    pub(crate) fn truth(&self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false), ("yes", true), ("no", false)])
    }

    /// A finite number.
    pub(crate) fn number(&self) -> Result<f64> {
        let text = self.text()?;
        let number = text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.error(format!("`{}` is not a number", snippet(text, 40))))
    }

    /// A list of scalars, or one string to be split at white space.
    pub(crate) fn words(&self) -> Result<Vec<String>> {
        match &self.content {
            YamlContent::Scalar(text) => Ok(text.split_whitespace().map(Into::into).collect()),
            YamlContent::Map(_) => Err(self.error("expected a string or a list of strings")),
            _ => self.items().iter().map(|item| Ok(item.text()?.into())).collect(),
        }
    }

    /// What a scalar stands for among these words, in any case.
    pub(crate) fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?.trim();
        if let Some((_, meaning)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Ok(meaning.clone());
        }
        let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
        Err(self.error(format!("`{}` is not one of {}", snippet(text, 40), words.join(", "))))
    }
}

/// A list or a map whose end has not come yet.
struct OpenNode {
    line: usize,
    anchor: usize,
    /// In a map, keys and values take turns.
    children: Vec<Yaml>,
}

struct TreeBuilder {
    file: Arc<str>,
    repeated: RepeatedKeys,
    open: Vec<OpenNode>,
    anchors: HashMap<usize, Yaml>,
    document: Option<Yaml>,
}

impl TreeBuilder {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<()> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let is_null = is_plain && ["", "~", "null", "Null", "NULL"].contains(&&*value);
                let content =
                    if is_null { YamlContent::Null(value.into()) } else { YamlContent::Scalar(value.into()) };
                self.add(Yaml { is_plain, ..self.node(line, content) }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => match self.anchors.get(&anchor_id) {
                Some(node) => self.add(node.clone(), 0),
                None => bail!("{}: line {line}: an alias stands for something that holds it", self.file),
            },
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                self.open.push(OpenNode { line, anchor: anchor_id, children: Vec::new() });
                ensure!(self.open.len() <= DEEPEST_NESTING, "{}: line {line}: nested too deeply", self.file);
                Ok(())
            }
            Event::SequenceEnd { .. } => self.close(|_, items| Ok(YamlContent::List(items.into()))),
            Event::MappingEnd { .. } => self.close(Self::map),
            _ => Ok(()),
        }
    }

    fn close(&mut self, content: impl FnOnce(&Self, Vec<Yaml>) -> Result<YamlContent>) -> Result<()> {
        let Some(OpenNode { line, anchor, children }) = self.open.pop() else { return Ok(()) };
        let size = children.iter().fold(1_usize, |size, child| size.saturating_add(child.size));
        let depth = 1 + children.iter().map(|child| child.depth).max().unwrap_or(0);
        ensure!(
            size <= LARGEST_TREE && depth <= DEEPEST_NESTING,
            "{}: line {line}: its aliases make it too large",
            self.file
        );
        let node = Yaml { size, depth, ..self.node(line, content(self, children)?) };
        self.add(node, anchor)
    }

    /// Pairs keys with values, and puts in what a `<<` key merges.
    fn map(&self, children: Vec<Yaml>) -> Result<YamlContent> {
        let mut entries = Vec::new();
        let mut merged = Vec::new();
        let mut keys = HashSet::new();
        for [key, value] in children.as_chunks().0 {
            if key.text()? == "<<" {
                merged.extend(value.items());
                continue;
            }
            if !keys.insert(key.text()?) && self.repeated == RepeatedKeys::Refused {
                return Err(key.error(format!("duplicate mapping key: {}", snippet(key.text()?, 60))));
            }
            entries.push((key.clone(), value.clone()));
        }
        for map in merged {
            for (key, value) in map.entries()? {
                if keys.insert(key.text()?) {
                    entries.push((key.clone(), value.clone()));
                }
            }
        }
        Ok(YamlContent::Map(entries.into()))
    }

    fn node(&self, line: usize, content: YamlContent) -> Yaml {
        let mut node = Yaml { file: self.file.clone(), line, size: 0, depth: 0, is_plain: false, content };
        // A node takes about as much memory as this many bytes of text.
        node.size = 64 + node.scalar().map_or(0, str::len);
        node
    }

    fn add(&mut self, node: Yaml, anchor: usize) -> Result<()> {
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        match (self.open.last_mut(), &self.document) {
            (Some(parent), _) => parent.children.push(node),
            (None, None) => self.document = Some(node),
            (None, Some(_)) if matches!(node.content, YamlContent::Null(_)) => {}
            (None, Some(_)) => return Err(node.error("a second document starts here, and only one is read")),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Yaml> {
        Yaml::parse("f", text, RepeatedKeys::Refused)
    }

    #[test]
    fn scalars_stay_as_typed() {
        let yaml = parse("a: [n, y, 1e-3, 0.10, 007, null, 'x y', 1_000]\nb: '5'\nc:\n").unwrap();
        let words = yaml.read_key("a", Yaml::words).unwrap().unwrap();
        assert_eq!(words, ["n", "y", "1e-3", "0.10", "007", "null", "x y", "1_000"]);
        assert_eq!(yaml.read_key("b", Yaml::number).unwrap(), Some(5.0));
        assert!(yaml.get("c").unwrap().is_none());
    }

    #[test]
    fn a_map_overrides_what_it_merges() {
        let yaml = parse("base: &base {a: 1, b: 2}\nown:\n  a: 3\n  <<: *base\n").unwrap();
        let own = yaml.get("own").unwrap().unwrap();
        assert_eq!(["a", "b"].map(|key| own.read_key(key, Yaml::number).unwrap()), [Some(3.0), Some(2.0)]);
    }

    #[test]
    fn bad_files_are_refused_with_their_line() {
        let level = |n: usize| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 10].join(","));
        let bomb = format!("k0: &k0 x\n{}", (1..30).map(level).collect::<String>());
        for (text, message) in [
            ("a: 1\na: 2\n", "f: line 2: duplicate mapping key: a"),
            ("a: 1\n---\nb: 2\n", "f: line 3: a second document"),
            ("a: &a [*a]\n", "f: line 1: "),
            (&"[".repeat(100), "f: line 1: "),
            (&bomb, "its aliases make it too large"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
