//! What must hold of each parser for any text at all. The fuzzer and the property tests both run these.

use ulc::agents::{with_passage, without_passage};
use ulc::change::Patch;
use ulc::debrief::Reply;
use ulc::json::{self, Document};
use ulc::model::{Entry, Filter, List, time};
use ulc::rank::{self, Corpus, Passage, Spot};
use ulc::text::Decoded;
use ulc::wake::{self, Request};

pub type Check = (&'static str, fn(&str));

pub const CHECKS: [Check; 6] = [
    ("reply", reply),
    ("adr", adr),
    ("passage", passage),
    ("query", query),
    ("edit", edit),
    ("merge", merge),
];

fn entry(text: &str) -> Option<Entry> {
    Entry::parse("shop".parse().unwrap(), Decoded { text: text.into(), ..Decoded::default() }, "shop").ok()
}

/// Whatever a patch produces must parse.
fn patched(before: &Entry, build: impl FnOnce(&mut Patch) -> anyhow::Result<()>) -> Option<Entry> {
    let mut patch = Patch::new(before, time::parse("2027-01-02").unwrap());
    build(&mut patch).ok()?;
    let text = patch.finish().ok()?.0?;
    Some(entry(&text).unwrap_or_else(|| panic!("this does not parse: {text}")))
}

fn reply(pasted: &str) {
    let Ok(reply) = Reply::find_in(pasted) else { return };
    let before = entry(r#"{"goals": ["g"], "log": [{"id": "a", "type": "blocked", "text": "t"}]}"#).unwrap();
    if let Some(once) = patched(&before, |patch| reply.apply(patch, "chat")) {
        let twice = patched(&once, |patch| reply.apply(patch, "chat"));
        assert!(
            twice.is_none_or(|twice| twice.records().count() == once.records().count()),
            "applying twice added a record"
        );
    }
}

fn adr(text: &str) {
    let Ok(adr) = ulc::import::adr::Adr::parse("0001-a.md", text) else { return };
    let kept = [adr.why, adr.details].into_iter().flatten().collect::<String>();
    // Titles are headings, so a file with none must come through whole.
    if !text.contains(['#', '=', '-']) {
        assert!(text.split_whitespace().all(|word| kept.contains(word)), "a word was dropped");
    }
}

fn passage(text: &str) {
    _ = without_passage(text, "file");
    if let Ok(Some(added)) = with_passage(text, "file") {
        assert!(added.contains(text) && with_passage(&added, "file") == Ok(None));
        assert_eq!(without_passage(&added, "file").unwrap().unwrap().trim_end(), text.trim_end());
    }
}

struct One<'a>(&'a str);

impl Corpus for One<'_> {
    fn shards(&self) -> usize {
        1
    }

    fn scan(&self, _: usize, visit: &mut dyn FnMut(Spot, &Passage)) {
        visit(Spot::Summary, &Passage { text: self.0.into(), support: Vec::new() });
    }
}

fn query(text: &str) {
    let Ok(mut ranker) = rank::for_question(text.lines().next().unwrap_or_default()) else { return };
    for searched in [text.split_once('\n').unwrap_or_default().1, text] {
        assert!(
            ranker
                .rank(&One(searched), 10)
                .iter()
                .all(|scored| scored.score.is_finite() && scored.score > 0.0)
        );
        assert!(ranker.highlights(searched).into_iter().all(|span| searched.get(span).is_some()));
    }
    assert!(ulc::text::Redactor::default().one_line(text, 50, "").len() <= 50);
}

fn edit(text: &str) {
    _ = json::for_each_in_batch(text, "batch", |_, item| _ = item.map(ulc::change::Draft::read));
    let Some(before) = entry(text) else { return };
    before.check_log(None, &mut before.check_fields());
    rank::scan_entry(&before, &Filter::default(), &mut |_, _| {});
    _ = wake::render(&before, &[], "none".as_ref(), &Request { budget: Some(600), ..Request::default() });
    let first_goal = before.texts(List::Goals).next().unwrap_or_default();
    let Some(after) = patched(&before, |patch| {
        patch.remove_item(List::Goals, &first_goal)?;
        patch.add_item(List::Notes, "new note")?;
        patch.add_constraint("c", "high".parse().ok())?;
        patch.unset("style.tone")
    }) else {
        return;
    };
    assert!(after.texts(List::Notes).any(|note| note == "new note"));
    let named = ["goals", "constraints", "style", "last_state", "modified_at"];
    for member in before.root().members().filter(|member| !named.contains(&&*member.key())) {
        assert_eq!(after.root().member(&member.key()).map(|it| it.source()), Some(member.source()));
    }
}

/// Three versions, with a line of `%%` between them.
fn merge(text: &str) {
    let mut versions = text.split("%%").map(entry);
    let (Some(Some(ours)), Some(Some(theirs))) = (versions.next(), versions.next()) else { return };
    let is_shallow = |document: &Document| document.text().matches(['[', '{']).count() < 100;
    let must_merge = is_shallow(ours.document()) && is_shallow(theirs.document());
    let merged = ulc::sync::merge(versions.next().flatten().as_ref(), ours, &theirs);
    assert!(merged.is_ok() || !must_merge, "{:?}", merged.err());
}
