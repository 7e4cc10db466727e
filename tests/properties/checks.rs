//! What must hold of each parser for any text at all. The fuzzer and the property tests both run these.

use std::collections::HashSet;

use ulc::agents::PassageForm;
use ulc::change::merge::{Base, Prefer};
use ulc::change::{Author, Operation, Patch, erase};
use ulc::debrief::Reply;
use ulc::json::{self, Document};
use ulc::model::{Entry, Filter, List, NewRecord, time};
use ulc::rank::{self, OneEntry, Ranker};
use ulc::text::Decoded;
use ulc::wake::{self, Request};

pub type Check = (&'static str, fn(&str));

pub const CHECKS: [Check; 8] = [
    ("reply", reply),
    ("adr", adr),
    ("passage", passage),
    ("query", query),
    ("edit", edit),
    ("merge", merge),
    ("secrets", secrets),
    ("forget", forget),
];

fn entry(text: &str) -> Option<Entry> {
    Entry::parse("shop".parse().unwrap(), Decoded { text: text.into(), ..Decoded::default() }, "shop").ok()
}

/// Whatever a patch produces must parse.
fn patched(
    before: &Entry,
    author: Author,
    build: impl FnOnce(&mut Patch) -> anyhow::Result<()>,
) -> Option<Entry> {
    let mut patch = Patch::new(before, author, time::parse("2027-01-02").unwrap());
    build(&mut patch).ok()?;
    let (edit, _) = patch.finish().ok()?;
    if edit.is_empty() {
        return None;
    }
    let text = edit.apply(before.document()).ok()?;
    assert!(entry(&text).is_some(), "this does not parse: {text}");
    let after = before.clone().edited(&edit).unwrap();
    assert_eq!(after.document().text(), text);
    Some(after)
}

fn reply(pasted: &str) {
    let Ok(reply) = Reply::find_in(pasted, "chat") else { return };
    let before = entry(r#"{"goals": ["g"], "log": [{"id": "a", "type": "blocked", "text": "t"}]}"#).unwrap();
    if let Some(once) = patched(&before, Author::Chat, |patch| reply.apply(patch)) {
        let twice = patched(&once, Author::Chat, |patch| reply.apply(patch));
        assert!(
            twice.is_none_or(|twice| twice.records().count() == once.records().count()),
            "applying twice added a record"
        );
    }
}

fn adr(text: &str) {
    for file in ["DECISIONS.md", "0001-a.rst", "0001-a.adoc"] {
        _ = ulc::import::adr::contents_of(file, text);
    }
    let Ok(contents) = ulc::import::adr::contents_of("0001-a.md", text) else { return };
    let kept: String = contents.adrs.into_iter().flat_map(|adr| [adr.why, adr.details]).flatten().collect();
    // Titles are headings, so a file with none must come through whole.
    if !text.contains(['#', '=', '-']) {
        assert!(text.split_whitespace().all(|word| kept.contains(word)), "a word was dropped");
    }
}

fn passage(text: &str) {
    _ = PassageForm::removed_from(text, "file");
    if let Ok(Some(added)) = PassageForm::Whole.added_to(text, "file") {
        assert!(added.contains(text) && PassageForm::Whole.added_to(&added, "file") == Ok(None));
        assert_eq!(PassageForm::removed_from(&added, "file").unwrap().unwrap().trim_end(), text.trim_end());
    }
}

fn query(text: &str) {
    let Ok(mut ranker) = Ranker::new(text.lines().next().unwrap_or_default()) else { return };
    for searched in [text.split_once('\n').unwrap_or_default().1, text] {
        let log = [serde_json::json!({"text": searched, "why": text})];
        let Some(entry) = entry(&serde_json::json!({"log": log}).to_string()) else { continue };
        let ranking = ranker.rank(&OneEntry::new(&entry), None, 10);
        assert!(ranking.best.iter().all(|scored| scored.score.is_finite() && scored.score > 0.0));
        assert!(ranker.highlights(searched).into_iter().all(|span| searched.get(span).is_some()));
        rank::scan_entry(&entry, &Filter::default(), &mut |_, passage| {
            rank::for_each_piece(passage, |piece| assert!((1..=400).contains(&piece.len())));
        });
    }
}

fn secrets(text: &str) {
    let spans = ulc::text::credentials(text);
    assert!(spans.iter().all(|span| text.get(span.clone()).is_some()));
    assert!(spans.is_sorted_by(|earlier, later| earlier.end < later.start));
    assert!(ulc::text::Redactor::default().one_line(text, 50, "").len() <= 50);
    let json = json::redacted(json::Value::of(text).to_string(), &mut ulc::text::Redactor::default());
    assert_eq!(serde_json::from_str::<String>(&json).unwrap(), ulc::text::redacted(text));
    _ = ulc::Place::new("file", text, text.len() / 2..text.len() / 2 + 3);
}

fn edit(text: &str) {
    _ = json::for_each_in_batch(text, "batch", |_, item| _ = item.map(NewRecord::read));
    let Some(before) = entry(text) else { return };
    before.check_log(None, &mut before.check_fields());
    rank::scan_entry(&before, &Filter::default(), &mut |_, _| {});
    _ = wake::render(
        &before,
        ulc::wake::Surroundings::default(),
        "none".as_ref(),
        &Request { budget: Some(600), ..Request::default() },
    );
    let first_goal = before.texts(List::Goals).next().unwrap_or_default();
    let Some(after) = patched(&before, Author::Person, |patch| {
        patch.apply_all(vec![
            Operation::remove(List::Goals, &first_goal),
            Operation::add(List::Notes, "new note"),
            Operation::add_constraint("c", "high".parse().ok()),
            Operation::Unset { path: "style.tone".into() },
        ])
    }) else {
        return;
    };
    assert!(
        after
            .texts(List::Notes)
            .last()
            .is_some_and(|note| List::Notes.key_of(&note) == List::Notes.key_of("new note"))
    );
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
    if !is_shallow(ours.document()) || !is_shallow(theirs.document()) {
        return;
    }
    let ancestor = versions.next().flatten();
    let base = ancestor.as_ref().map(Base::of).unwrap_or_default();
    let merged = ulc::change::merge::merge(&base, &ours, &theirs, Prefer::Later).unwrap().entry;
    let ancestor = ancestor.unwrap_or_else(|| entry("{}").unwrap());
    let [before, ours, theirs, merged] = [&ancestor, &ours, &theirs, &merged];

    // Where `last_state` is no object, it is one value, and notes go where it goes.
    let has_room_for_notes =
        |it: &&Entry| it.get("last_state").is_none_or(|it| it.kind() == json::Kind::Object);
    let lists = List::ALL
        .into_iter()
        .filter(|list| *list != List::Notes || [ours, theirs].iter().all(has_room_for_notes));
    for list in lists {
        let plain_items = |entry: &Entry| -> HashSet<_> {
            entry.items(list).filter_map(|item| Some(item.as_str()?.into_owned())).collect()
        };
        let keys = |entry: &Entry| -> HashSet<_> {
            entry.items(list).map(|item| list.key_of(&item.text().unwrap_or_default())).collect()
        };
        let [in_base, in_ours, in_theirs, in_merged] = [before, ours, theirs, merged].map(keys);
        let added = in_ours.symmetric_difference(&in_theirs).filter(|key| !in_base.contains(key));
        assert!(added.into_iter().all(|key| in_merged.contains(key)), "a new {} was lost", list.noun());
        for (keeper, in_remover) in [(ours, &in_theirs), (theirs, &in_ours)] {
            let is_spelled_one_way = keys(keeper).len() == keeper.items(list).count();
            for untouched in plain_items(before).intersection(&plain_items(keeper)) {
                let key = list.key_of(if untouched.trim().is_empty() { "" } else { untouched });
                let was_removed = is_spelled_one_way && !in_remover.contains(&key);
                assert!(!was_removed || !in_merged.contains(&key), "{untouched:?} came back");
            }
        }
    }

    let old_ids: HashSet<_> = before.records().map(|record| record.id()).collect();
    let has_unique_ids =
        |it: &Entry| it.records().map(|it| it.id()).collect::<HashSet<_>>().len() == it.records().count();
    if !has_unique_ids(ours) || !has_unique_ids(theirs) {
        return;
    }
    let plain = |text: &str| List::Notes.key_of(text);
    let texts: HashSet<_> = merged.records().map(|record| plain(&record.text())).collect();
    for record in ours.records().chain(theirs.records()).filter(|record| !old_ids.contains(&record.id())) {
        assert!(texts.contains(&plain(&record.text())), "the record {} was lost", record.id());
    }
    if old_ids.is_empty() {
        let links = |entry: &Entry| -> HashSet<_> {
            let log = entry.log();
            let text = |index| plain(&log.get(index).record.text());
            log.links().iter().filter_map(|link| Some((text(link.from), text(link.to?)))).collect()
        };
        let has_conflict = merged.document().text().contains("changed on both sides");
        let is_kept = |side| links(side).is_subset(&links(merged));
        assert!(has_conflict || is_kept(ours) && is_kept(theirs), "a link names another record");
    }
}

/// Forgets a third of the first version's things, and merges the result with the second.
fn forget(text: &str) {
    let mut versions = text.split("%%").map(entry);
    let (Some(Some(ours)), Some(Some(theirs))) = (versions.next(), versions.next()) else { return };
    if text.matches(['[', '{']).count() >= 100 || text.contains("forgotten") {
        return;
    }
    let marks: Vec<_> = ours.erasables().skip(text.len() % 3).step_by(3).map(|thing| thing.mark).collect();
    let erased = erase::forget(&ours, &marks, time::now()).unwrap().entry;
    let merged = ulc::change::merge::merge(&Base::of(&ours), &erased, &theirs, Prefer::Later).unwrap().entry;
    for version in [&erased, &merged] {
        // A required field is left as a placeholder, which may be just what it was.
        let mut things = version.erasables().filter(|thing| !ulc::model::is_bare_placeholder(&thing.text()));
        assert!(things.all(|thing| !marks.contains(&thing.mark)), "{}", version.document().text());
    }
}
