//! The address of a value inside a document.

use std::fmt;

use super::Node;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum PathStep {
    Key(String),
    Item(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub(super) Vec<PathStep>);

impl Path {
    /// `style.tone` and the like.
    pub fn dotted(keys: &str) -> Self {
        Path(keys.split('.').map(|key| PathStep::Key(key.to_owned())).collect())
    }

    pub fn key(&self, key: &str) -> Self {
        self.then(PathStep::Key(key.to_owned()))
    }

    pub fn item(&self, index: usize) -> Self {
        self.then(PathStep::Item(index))
    }

    pub(super) fn then(&self, step: PathStep) -> Self {
        Path(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn parent(&self) -> Option<Path> {
        self.0.split_last().map(|(_, parents)| Path(parents.to_vec()))
    }

    /// The value here, even if it is `null`.
    pub fn find<'a>(&self, root: Node<'a>) -> Option<Node<'a>> {
        self.0.iter().try_fold(root, |node, step| match step {
            PathStep::Key(key) => node.member(key),
            PathStep::Item(index) => node.items().nth(*index),
        })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            PathStep::Key(key) if depth == 0 => f.write_str(key),
            PathStep::Key(key) => write!(f, ".{key}"),
            PathStep::Item(index) => write!(f, "[{index}]"),
        })
    }
}
