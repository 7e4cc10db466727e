//! `add --from`.

use crate::support::*;

#[test]
fn json_lines_are_read_past_blank_lines_and_a_bad_one() {
    let home = Home::shop();
    let lines = "\u{FEFF}{\"type\":\"progress\",\"text\":\"one\",\"n\":1.10}\r\n\r\n{\"type\":\"progress\",\"text\":\n\
        {\"type\":\"decision\",\"text\":\"no reason\"}\nnot json\n{\"type\":\"tested\",\"text\":\"two\"}";
    let output = home.ulc(["add", "--from", "-", "--agent", "bot"]).stdin(lines).fails_with(&[
        "error: line 3, record 2: a comma is missing",
        " --> stdin:3:27",
        "3 | {\"type\":\"progress\",\"text\":",
        "  |                           ^",
        "hint: put a comma here",
        "error: line 4, record 3: a decision needs its reason",
        "hint: add --why \"The reason\", or in JSON a \"why\"",
        "error: line 5, record 4: expected a value",
        " --> stdin:5:1",
        "5 | not json",
        "  | ^^^",
        "hint: text goes in double quotes; true, false and null are lower case",
        "2 added, 3 failed",
        "the others are saved, so send only the failed ones again",
    ]);
    let records = json!(home.records());
    assert_eq!(
        (column(&records, "text"), column(&records, "agent")),
        (vec!["one", "two"], vec!["bot", "bot"])
    );
    assert_eq!(output.stdout.lines().collect::<Vec<_>>(), column(&records, "id"));
    has(&home.text("shop"), &["\"n\": 1.10"]);
    home.ulc(["undo"]).says(&[UNDONE]).succeeds();
    assert!(home.records().is_empty());
}

#[test]
fn a_large_array_gets_distinct_ids_in_order() {
    let home = Home::shop();
    home.write(
        "batch.json",
        format!("{:#}", json!(vec![json!({"type": "progress", "text": "same"}); 3_000])),
    );
    let output = home.ulc(["add", "--from", "batch.json"]).says(&["3000 added, 0 failed"]).succeeds();
    let ids: Vec<_> = output.stdout.lines().collect();
    assert!(ids.len() == 3_000 && ids.is_sorted_by(|a, b| a < b));
}

#[test]
fn a_log_can_be_copied_to_another_entry_with_its_dates_and_links() {
    let old = record(1, "blocked", "old");
    let home = Home::shop_with(
        json!({"log": [old, with(record(2, "done", "new"), "resolves", json!([old["id"]]))]}),
    );
    home.put("copy", json!({}));
    let log = home.line("ulc log --lid shop --reverse --json").succeeds().stdout;
    home.line("ulc add --lid copy --from -").stdin(log).says(&["2 added, 0 failed"]).succeeds();
    let [copy, original] = ["copy", "shop"].map(|lid| home.ulc(["log", "--json", "--lid", lid]).json());
    ["id", "at", "standing"].iter().for_each(|key| assert_eq!(column(&copy, key), column(&original, key)));
}

#[test]
fn every_field_in_the_schema_is_carried_into_the_log() {
    let home = Home::shop();
    let old = home.add(["blocked", "Old"]);
    let schema = home.ulc(["schema"]).json();
    let mut record = json!({});
    for (name, field) in schema["properties"]["log"]["items"]["properties"].as_object().unwrap() {
        record[name] = match field["type"].as_str().unwrap() {
            _ if name == "at" || name == "ordered_at" => json!("2099-01-02T03:04:05+00:00"),
            _ if field["enum"].is_array() => field["enum"][0].clone(),
            "array" => json!([old]),
            "number" => json!(0.5),
            "boolean" => json!(true),
            _ => json!(format!("The {name}")),
        };
    }
    home.ulc(["add", "--from", "-"]).stdin(record.to_string()).says(&["1 added, 0 failed"]).succeeds();
    assert_eq!(home.entry("shop")["log"][1], record);
}

#[test]
fn a_broken_array_is_refused_whole_even_below_a_comment() {
    let home = Home::shop();
    let batch = "// Records\n[\n{\"type\": \"fact\", \"text\": \"One\"},\n{\"type\": \"fact\" \"text\": \"Two\"}\n]\n";
    home.ulc(["add", "--from", "-"]).stdin(batch).fails("a comma is missing");
    assert_eq!(home.records(), [] as [Value; 0]);
}
