//! The elements of `problem.xml`, each of which can name its line and find files in the package.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow};
use orak_files::Root;
use orak_model::text::snippet;
use roxmltree::{Document, Node};

use crate::path_in_package;

pub(super) const DESCRIPTOR: &str = "problem.xml";

#[derive(Clone, Copy)]
pub(super) struct XmlElement<'a> {
    node: Node<'a, 'a>,
    pub(super) root: &'a Root,
}

impl<'a> XmlElement<'a> {
    pub(super) fn top(document: &'a Document<'a>, root: &'a Root) -> Self {
        Self { node: document.root_element(), root }
    }

    pub(super) fn error(self, cause: impl Display) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        anyhow!("{}: line {line}: {cause}", self.root.shown(&self.root.join(DESCRIPTOR)))
    }

    pub(super) fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The elements that these names lead to, such as `tests/test`.
    pub(super) fn all(self, path: &str) -> Vec<Self> {
        let mut found = vec![self];
        for name in path.split('/') {
            found = found.into_iter().flat_map(Self::children).filter(|child| child.name() == name).collect();
        }
        found
    }

    pub(super) fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub(super) fn required(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.error(format!("<{}> has no <{path}>", self.name())))
    }

    /// An empty attribute counts as absent.
    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).map(str::trim).filter(|value| !value.is_empty())
    }

    pub(super) fn required_attribute(self, name: &str) -> Result<&'a str> {
        self.attribute(name).ok_or_else(|| self.error(format!("<{}> has no `{name}`", self.name())))
    }

    pub(super) fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// Its text, as a whole number from 1 to `most`.
    pub(super) fn count(self, most: u64) -> Result<u64> {
        match self.number(self.text())? {
            count if (1..=most).contains(&count) => Ok(count),
            _ => Err(self.error(format!("<{}> must be from 1 to {most}", self.name()))),
        }
    }

    pub(super) fn number<T: FromStr>(self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.error(format!("`{}` is not a valid number here", snippet(text, 40))))
    }

    /// Its `points`, if it states any.
    pub(super) fn points(self) -> Result<Option<f64>> {
        let Some(text) = self.attribute("points") else { return Ok(None) };
        match self.number(text)? {
            points @ 0.0..1e15 => Ok(Some(points)),
            _ => Err(self.error(format!("`{}` is not a valid number of points", snippet(text, 40)))),
        }
    }

    /// Where a path that it states leads. The file need not exist, but it must not be outside the package.
    pub(super) fn place_of(self, stated: &str) -> Result<PathBuf> {
        let place = path_in_package(self.root, &stated.replace('\\', "/"));
        place.ok_or_else(|| self.error(format!("`{}` leads out of the package", snippet(stated, 200))))
    }
}
