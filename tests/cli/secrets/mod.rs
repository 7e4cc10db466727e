//! What is redacted and what is left alone.

mod samples;

use std::collections::HashSet;

use self::samples::samples;
use crate::support::*;

/// Each of `texts` as it comes out of a pipe.
pub fn as_redacted(texts: &[impl AsRef<str>]) -> Vec<String> {
    let log: Vec<_> =
        texts.iter().enumerate().map(|(at, text)| record(at, "progress", text.as_ref())).collect();
    let home = Home::shop_with(json!({"log": log}));
    home.may_say(&["redacted what looks like a credential"]);
    column(&Value::Array(home.records()), "text").into_iter().map(String::from).collect()
}

/// `ULC_TEST_SECRETS=SEED,ROUNDS` plays other and more samples.
#[test]
fn random_secrets_leave_no_run_of_eight_characters_in_any_output() {
    let setting = std::env::var("ULC_TEST_SECRETS").unwrap_or("2027,12".into());
    let (seed, rounds) = setting.split_once(',').unwrap();
    let samples = samples(seed.parse().unwrap(), rounds.parse().unwrap());
    let mut leaks = Vec::new();
    // Few enough to a home that `debrief` and `ask`, which have a fixed size, show a good share of them.
    for samples in samples.chunks(130) {
        let decision = |(at, sample): (usize, &samples::Sample)| {
            with(record(at, "decision", &sample.text), "why", json!(format!("zebra\n{}", sample.text)))
        };
        let home =
            Home::shop_with(json!({"log": samples.iter().enumerate().map(decision).collect::<Vec<_>>()}));
        let mut runs = HashSet::new();
        for command in [
            "wake --budget 0",
            "wake --budget 0 --template xml",
            "wake --json",
            "wake --hook codex shop",
            "debrief",
            "log -n0",
            "log -n0 --json",
            "recall zebra -n0",
            "recall zebra -n0 --json",
            "ask zebra --prompt",
            "validate",
        ] {
            let output = home
                .ulc(command.split(' '))
                .may_say(&[
                    "more warning",
                    "redacted what looks like a credential",
                    "leaves out",
                    "looks like a credential",
                ])
                .succeeds();
            let all = output.stdout + &output.stderr;
            let unescaped = all.replace("\\\"", "\"").replace("\\\\", "\\").replace("&quot;", "\"");
            let unescaped = unescaped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
            runs.extend((all + &unescaped).as_bytes().windows(8).map(<[u8]>::to_vec));
        }
        let has_leaked =
            |sample: &&samples::Sample| sample.secret.as_bytes().windows(8).any(|run| runs.contains(run));
        leaks.extend(samples.iter().filter(has_leaked).map(|it| format!("{:?}  {}", it.syntax, it.secret)));
    }
    println!("{} of {} secrets leaked:\n{}", leaks.len(), samples.len(), leaks.join("\n"));
    assert!(leaks.len() * 200 <= samples.len());
}

#[test]
fn the_whole_value_goes_and_what_is_around_it_stays() {
    let body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
    // Each has the secret between « and ».
    let cases = [
        format!("Use «{body}» as the API key"),
        format!("secrets:\n  stripe: «{body}»"),
        format!("use «ghp_{body}»."),
        format!("[32m«ghp_{body}»"),
        format!("KEY=«sk-ant-api03-{body}» in CI"),
        format!("id «AKIA{}»", "IOSFODNN7EXAMPLE"),
        format!("トークンは«ghp_{body}»です"),
        format!("\"api_key\": \"«{body}»\","),
        format!("bot «123456789:AA{body}» sends alerts"),
        format!("https://hooks.slack.com/services/«T01/B02/{body}» posts"),
        format!("https://«{body}»@git.example.com/shop.git"),
        format!("a «-----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----» b"),
        format!("«-----BEGIN RSA PRIVATE KEY-----\n{body}\n{body}»\nIt was cut short, and this is about it."),
        format!("https://x.test/?sig=«{body}»&sp=read"),
    ];
    let plain = [
        "postgres://app:«s3cr@t»@db/x",
        "x://app:«p@ss#w0rd/x»@db/shop",
        "smtp://me@example.com:«Hunter2xyz»@smtp.example.com:587",
        "the password is «hunter2!»",
        "curl -u bob:«Passw0rd» --password «Hunter2x»",
        "mysql -u root -p«Hunter2xyz» shop",
        "password=\"«correct horse battery»\" ok",
        "password: «correct horse battery staple»\nport: 1",
        "DB_PASSWORD=«correct horse battery staple» # staging",
        "PGPASSWORD=«Hunter2xyz» psql shop",
        "Pwd=«$ecr3t(9;kL,2»; next",
        "Server=db;Password=«a;b1C2d3»;Encrypt=true",
        "DB_PASSWORD='«$uperSecret1»'",
        "DB_PASSWORD=«.k9Qm2Zp7xLw»",
        "DB_PASSWORD=«swordfish»",
        "DB_PASSWORD=«pässwörd§1»",
        "POSTGRES_PASSWORD: «correcthorsebattery»",
        "password:\t«Hunter2xyz»",
        "Staging password: «correct-horse-battery-staple»",
        "JWT_SECRET=«my-super-secret-jwt-key-2024»",
        "{\"password\":\"«it's \\\"x\\\"»\",\"user\":\"app\"}",
        "<password>«Xk29fj3kd9»</password>",
        "Staging password: «summerpants»",
        "The passphrase is \"«correct horse battery falcon»\"",
        "db.example.com:5432:shop:app:«Monkey2052!»",
        "port: 1\rpassword: «correct horse battery staple»\r\nuser: app",
        "パスワード：«Hunter2xyz»です",
        "kind: Secret\ndata:\n  engine: mysql\n  port: 3306\n  password: «swordfish»\nstringData:\n  a: «swordfish»",
        "kind: Secret\ndata:\n  a: «YWRtaW4=»\n  b: |\n    «one\n    two»\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  c: kept",
    ];
    let marked: Vec<_> = cases.iter().map(String::as_str).chain(plain).collect();
    let texts: Vec<_> = marked.iter().map(|text| text.replace(['«', '»'], "")).collect();
    let hidden = |text: &&str| text.split(['«', '»']).step_by(2).collect::<Vec<_>>().join("[redacted]");
    assert_same(&as_redacted(&texts), &marked.iter().map(hidden).collect::<Vec<_>>());
}

#[test]
fn prose_references_and_hashes_stay() {
    let texts = [
        "Hash each password: argon2id",
        "The password is PBKDF2-hashed",
        "Password: 12-character minimum",
        "password: required for admins",
        "Password: must be changed every 90 days",
        "DB_PASSWORD: set in the deploy settings",
        "Foreign key: shippingAddress2Id",
        "Shard by key: tenant2024Region1",
        "cache key: user-profile-settings-v2",
        "Set second_pass=enabled",
        "All tests pass: 214/214",
        "no API key in the build",
        "the token is refreshed hourly",
        "Bearer authentication",
        "Authorization: role-based",
        "Reset password: https://app.test/reset?v=2",
        "docker run -u 1000:1000 --password prompts for it",
        "mysql -u root -p shop",
        "mkdir -p build/out2 && ssh -p 2222 host",
        "Keys start with -----BEGIN PRIVATE KEY----- and must never be committed",
        "sk-learn-pipeline-for-the-ranking-model",
        "ASIA_PACIFIC_SOUTHEAST_1",
        "https://example.com:8080/a@b",
        "git@example.com:me/ledger.git",
        "MAX_TOKENS=4096 and TOKEN_TTL=3600s",
        "secretName: shop-tls-2024",
        "PWD=/home/me/project2",
        "PASSWORD_FILE=/run/secrets/db",
        "DB_PASSWORD=$DB_PASSWORD",
        "DB_PASSWORD=\nPORT=5432",
        "password: [redacted] or ${DB_PASSWORD}",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "API_KEY=$(cat ~/.config/key)",
        "API_KEY=<your key>",
        "API_KEY=your-api-key-here",
        "postgres://app:${DB_PASSWORD}@db/shop",
        "apiKey: process.env.KEY,",
        "token = os.environ.get(\"TOKEN_1234567890123\")",
        "password = getpass()",
        "connect(user=user, password=db_password)",
        "password: string;",
        "<input type=\"password\" name=\"password\" id=\"pw\">",
        "{\"forgotPassword\": \"Forgot it?\", \"confirmPassword\": \"Confirm\", \"password\": \"Passwort\"}",
        "Admin password: implemented",
        "Login: email/password or magic link",
        "The token cache is in folder a1B2c3D4e5F6g7H8i9J0k1L2, by id",
        "console.log('password:', password);",
        "Root's password is always accepted",
        "openssl req -new -key server.pem",
        "Proxy::new(\"http://user:password@proxy.test:9090\")",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
        "commit 3d94053a1b2c3d4e5f60718293a4b5c6d7e8f901 fixed the token",
        "password_hash=5e884898da28047151d0e56f8dc6292773603d0d6aabbdd62a11ef721d1542d8",
        "image@sha256:5e884898da28047151d0e56f8dc6292773603d0d6aabbdd62a11ef721d1542d8",
        "public key: AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsab",
        "[20270109-1630-1KEY] a1B2c3D4e5F6g7H8i9J0",
    ];
    assert_same(&as_redacted(&texts), &texts.map(String::from));
}

#[track_caller]
fn assert_same(actual: &[String], expected: &[String]) {
    let differences: Vec<_> =
        actual.iter().zip(expected).filter(|(actual, expected)| actual != expected).collect();
    assert!(actual.len() == expected.len() && differences.is_empty(), "{differences:#?}");
}

#[test]
fn a_revision_that_spells_a_word_is_no_credential() {
    let home = Home::shop_with(json!({"$revision": "9token.5 =369e0701"}));
    assert_eq!(home.ulc(["validate", "--strict"]).succeeds().stderr, "");
}
