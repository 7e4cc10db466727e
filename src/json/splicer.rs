//! The commas, indentation and line breaks of an edit.

use std::ops::Range;

use anyhow::{Result, bail};

use super::layout::{BLANKS, LINE_ENDS, Layout, too_deep};
use super::lexer::{Lexer, Token};
use super::splices::Splices;
use super::{Document, MAX_DEPTH, Node, Value};

pub(super) struct Splicer<'a> {
    document: &'a Document,
    layout: Layout<'a>,
    splices: Vec<(Range<usize>, String)>,
}

/// What has been seen of one object or list, as its children are kept or removed in order.
pub(super) struct Container {
    /// Between the brackets.
    inside: Range<usize>,
    first_start: Option<usize>,
    last: Option<Range<usize>>,
    last_kept: Option<Range<usize>>,
    /// Whether the last child is an object or a list that has no key, as a record is.
    ends_with_container_item: bool,
}

impl Container {
    pub fn keep(&mut self, child: Node) {
        self.see(child);
        self.last_kept = Some(child.member_span());
    }

    fn ends_with_kept(&self) -> bool {
        self.last_kept.is_some() && self.last_kept == self.last
    }

    fn see(&mut self, child: Node) {
        self.first_start.get_or_insert(child.member_span().start);
        self.last = Some(child.member_span());
        self.ends_with_container_item = child.member_span() == child.span() && child.kind().is_container();
    }
}

impl<'a> Splicer<'a> {
    pub fn new(document: &'a Document) -> Self {
        Splicer { document, layout: Layout::of(document), splices: Vec::new() }
    }

    fn text(&self) -> &'a str {
        self.document.text()
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.splices.push((at..at, text.into()));
    }

    fn delete(&mut self, span: Range<usize>) {
        self.splices.push((span, String::new()));
    }

    pub fn replace(&mut self, node: Node, value: &Value, depth: usize) -> Result<()> {
        let indent = self.layout.own_line_indent(node.member_span().start);
        self.splices.push((node.span(), self.layout.write(value, indent, depth)?));
        Ok(())
    }

    pub fn comment(&mut self, above: Node, comment: &str) {
        let at = above.member_span().start;
        self.insert(at, [comment, self.layout.newline, self.layout.line_indent(at).unwrap_or("")].concat());
    }

    pub fn open_list_before(&mut self, node: Node) -> Result<()> {
        if node.kind().is_container() && self.document.depth == MAX_DEPTH {
            bail!(too_deep());
        }
        self.insert(node.span().start, "[");
        Ok(())
    }

    pub fn close_list_after(&mut self, node: Node, more: &[Value], depth: usize) -> Result<()> {
        let mut text = String::new();
        for value in more {
            text.extend([",", self.layout.space, &self.layout.write(value, None, depth)?]);
        }
        self.insert(node.span().end, text + "]");
        Ok(())
    }

    pub fn container(&self, node: Node) -> Container {
        let inside = node.span().start + 1..node.span().end - 1;
        Container { inside, first_start: None, last: None, last_kept: None, ends_with_container_item: false }
    }

    /// Removes a child and its comma, and its line if nothing else is on it. Comments stay.
    pub fn remove(&mut self, container: &mut Container, child: Node) {
        container.see(child);
        let Range { mut start, mut end } = child.member_span();
        match self.comma_after(end) {
            Some(comma) if self.text()[end..comma].trim_matches(BLANKS).is_empty() => end = comma + 1,
            Some(comma) => self.delete(comma..comma + 1),
            None => {}
        }
        let after_blanks = self.skip_blanks(end);
        if let Some(indent) = self.layout.own_line_indent(start)
            && self.text()[after_blanks..].starts_with(LINE_ENDS)
        {
            start -= indent.len();
            start -= if self.text()[..start].ends_with("\r\n") { 2 } else { 1 };
        }
        self.delete(start..if after_blanks == container.inside.end { end } else { after_blanks });
    }

    /// Adds children at the end, and leaves the last comma as the author had it: `[1]` becomes `[1, 2]`, and
    /// `[1,]` becomes `[1, 2,]`.
    pub fn close<'v>(
        &mut self,
        container: Container,
        additions: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
        depth: usize,
    ) -> Result<()> {
        let trailing_comma = container.last.as_ref().and_then(|last| self.comma_after(last.end));
        let mut additions = additions.peekable();
        if additions.peek().is_none() {
            if trailing_comma.is_none() && container.last_kept != container.last {
                self.tidy_after_removing_last(&container);
            }
            return Ok(());
        }

        let indent = self.indent_of_children(&container);
        let mut text = self.children_as_text(additions, &container, indent.as_deref(), depth)?;
        if trailing_comma.is_some() {
            text.push(',');
        }

        // On one line the text follows the last child. Otherwise it goes after any comment on the last line.
        let at = match (&indent, &container.last) {
            (None, Some(last)) => trailing_comma.map_or(last.end, |comma| comma + 1),
            (None, None) => container.inside.start,
            (Some(_), _) => self.end_of_last_line(&container.inside),
        };
        // `[]` opens up, so its closing bracket needs a line of its own.
        let closes_on_same_line = !self.text()[at..container.inside.end].contains(LINE_ENDS);
        if indent.is_some() && container.last.is_none() && closes_on_same_line {
            text.extend([self.layout.newline, self.layout.line_indent(container.inside.start).unwrap_or("")]);
        }
        if container.ends_with_kept()
            && trailing_comma.is_none()
            && let Some(last) = container.last
        {
            self.insert(last.end, ",");
        }
        self.insert(at, text);
        Ok(())
    }

    /// The new children with commas between them, laid out like those that are there.
    fn children_as_text<'v>(
        &self,
        children: impl Iterator<Item = (Option<&'v str>, &'v Value)>,
        container: &Container,
        indent: Option<&str>,
        depth: usize,
    ) -> Result<String> {
        // Some people keep each record on one line.
        let is_on_one_line = |last: &Range<usize>| !self.text()[last.clone()].contains(LINE_ENDS);
        let keeps_items_on_one_line =
            container.ends_with_container_item && container.last.as_ref().is_some_and(is_on_one_line);
        let indent_of_values = if keeps_items_on_one_line { None } else { indent };
        let separator =
            indent.map_or(self.layout.space.into(), |indent| [self.layout.newline, indent].concat());

        let mut text = String::new();
        for (position, (key, value)) in children.enumerate() {
            if position > 0 {
                text.push(',');
            }
            if position > 0 || container.ends_with_kept() || indent.is_some() {
                text.push_str(&separator);
            }
            if let Some(key) = key {
                text.extend([Value::of(key).as_json(), ":", self.layout.space]);
            }
            text.push_str(&self.layout.write(value, indent_of_values, depth)?);
        }
        Ok(text)
    }

    /// `None` if the container keeps its children on one line.
    fn indent_of_children(&self, container: &Container) -> Option<String> {
        let (Some(last), Some(first_start)) = (&container.last, container.first_start) else {
            let outer = self.layout.line_indent(container.inside.start)?;
            return Some([outer, self.layout.unit.unwrap_or("")].concat());
        };
        let indent =
            self.layout.own_line_indent(last.start).or_else(|| self.layout.own_line_indent(first_start))?;
        Some(indent.to_owned())
    }

    fn tidy_after_removing_last(&mut self, container: &Container) {
        let inside = container.inside.clone();
        match container.last_kept.as_ref().and_then(|kept| self.comma_after(kept.end)) {
            Some(comma) => {
                let next = self.skip_blanks(comma + 1);
                let keeps_blanks = self.text()[next..].starts_with(['/', '\n', '\r']);
                self.delete(comma..if keeps_blanks { comma + 1 } else { next });
            }
            None if !self.has_comment(inside.clone()) => self.delete(inside),
            None => {}
        }
    }

    fn has_comment(&self, span: Range<usize>) -> bool {
        Lexer::new(&self.text()[span], 0).comments().next().is_some()
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        let mut lexer = Lexer::new(self.text(), at);
        (lexer.next() == Token::Comma).then(|| lexer.span().start)
    }

    fn skip_blanks(&self, at: usize) -> usize {
        self.text().len() - self.text()[at..].trim_start_matches(BLANKS).len()
    }

    /// Where the last line that holds anything ends, so that a comment stays with its value.
    fn end_of_last_line(&self, inside: &Range<usize>) -> usize {
        let content_end = inside.start + self.text()[inside.clone()].trim_end().len();
        self.text()[content_end..inside.end].find(LINE_ENDS).map_or(content_end, |at| content_end + at)
    }

    pub fn finish(self) -> Splices {
        Splices::sorted(self.splices)
    }
}
