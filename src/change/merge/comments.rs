//! The comments that only the other side has.

use foldhash::HashSet;

use super::Base;
use crate::change::Carried;
use crate::model::Entry;

/// A comment that they wrote goes above the top-level key that it was in or before.
pub(super) fn new_comments(base: &Base, ours: &Entry, theirs: &Entry) -> Vec<Carried> {
    let document = theirs.document();
    let new: Vec<_> = document.comments().filter(|(_, comment)| !base.has_comment(comment)).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let mut known: HashSet<_> = ours.document().comments().map(|(_, comment)| comment.trim()).collect();
    let mut members = theirs.root().members().peekable();
    let mut carried = Vec::new();
    for (at, comment) in new {
        if !known.insert(comment.trim()) {
            continue;
        }
        // A comment on the line where a member ends belongs to that member.
        let ends_on_earlier_line = |end: usize| end < at && document.text()[end..at].contains('\n');
        while members.next_if(|member| ends_on_earlier_line(member.span().end)).is_some() {}
        let above = members.peek().map(|member| member.key().into_owned());
        carried.push(Carried::Comment { above, text: comment.to_owned() });
    }
    carried
}
