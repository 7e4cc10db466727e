//! Contradictions are caught on the way in.

use crate::support::*;

#[test]
#[cfg(unix)]
fn a_statement_that_resembles_one_in_force_names_it_with_the_command_that_retires_it() {
    let pairs = [
        ("Name the command llm cost, with --by model|day and --json", "Call the command llm spend", true),
        ("Use Postgres for orders", "Use SQLite for orders", true),
        ("Keep orders in Postgres", "Keep orders in SQLite", true),
        ("Flour comes on Tuesday", "Flour is coming on Fridays", true),
        ("会議は火曜日に開く", "会議は金曜日に開く", true),
        ("Use Postgres for orders", "Use Redis for caching", false),
        ("Calendar months are computed in UTC", "Compute cost at query time from token counts", false),
    ];
    for (old, new, is_alike) in pairs {
        let home = Home::shop();
        let id = home.add(["decision", old, "--why", "w"]);
        let preview = json!({"ulc_update": {"lid": "shop", "records": [{"type": "fact", "text": new}]}});
        let previewed = home
            .ulc(["update", "--dry-run"])
            .stdin(preview.to_string())
            .may_say(&["Changes to", "resembles"])
            .succeeds()
            .stderr;
        let said = home.ulc(["add", "decision", new, "--why", "w"]).may_say(&["resembles"]).succeeds().stderr;
        assert_eq!([previewed.contains(&id), said.contains(&id)], [is_alike; 2], "{new}");
        if is_alike {
            home.shell(said.rsplit_once("holds: ").unwrap().1).succeeds();
            lacks(&home.block(), &[old]);
        }
    }
}

#[test]
fn what_the_same_change_ends_is_not_named() {
    for key in ["supersedes", "retire"] {
        let home = Home::shop();
        let id = home.add(["fact", "Flour comes on Tuesday"]);
        let mut update = json!({"records": [{"type": "fact", "text": "Flour comes on Friday"}]});
        *(if key == "retire" { &mut update[key] } else { &mut update["records"][0][key] }) = json!([id]);
        lacks(&home.reply(update).may_say(&["Changes to"]).succeeds().stderr, &["warning"]);
    }
}

#[test]
fn an_exact_repeat_gives_the_id_that_it_has_and_anything_new_is_kept() {
    let home = Home::shop();
    home.may_say(&["resembles", "is already there"]);
    let id = home.add(["decision", "Weigh in grams", "--why", "The scales do"]);
    assert_eq!(home.add(["decision", "weigh in grams.", "--why", "The scales do"]), id);
    let fact = json!({"type": "fact", "text": "Ovens take an hour"});
    home.ulc(["add", "--from", "-"])
        .stdin(json!([fact, fact]).to_string())
        .says(&["warning: the fact \"Ovens take an hour\" is already there", "1 added, 0 failed"])
        .succeeds();
    assert_eq!(home.records().len(), 2);

    assert_ne!(
        home.add(["decision", "Weigh in grams", "--why", "The scales do", "--alternative", "Cups"]),
        id
    );
    home.ulc(["retire", "grams"]).succeeds();
    assert_ne!(home.add(["decision", "Weigh in grams", "--why", "The scales do"]), id);
    has(&home.block(), &["Weigh in grams"]);
}
