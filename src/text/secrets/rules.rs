//! What counts as a credential, as tables. To catch another kind, or to spare another kind of prose, add a row.
//!
//! Words are in lower case here, and match in any case. Issuers' prefixes and flags match as they are written.

/// How much a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Secrecy {
    /// The name has harmless uses too, so the value has to look generated.
    Possible,
    /// A key or token. It is seldom a plain word.
    Key,
    /// A person may have chosen it, so it can be anything.
    Password,
}

/// Issuers' prefixes, each with the least number of characters that follows it in a real token.
#[rustfmt::skip]
pub const ISSUED_PREFIXES: &[(&str, usize)] = &[
    // Model providers
    ("sk-", 20), ("hf_", 30), ("api_org_", 30), ("gsk_", 30), ("xai-", 30), ("pplx-", 30), ("r8_", 30),
    ("nvapi-", 30), ("tvly-", 24), ("lsv2_", 30), ("pcsk_", 30), ("csk-", 30), ("fw_", 24), ("ABSK", 60),
    // Code hosts and registries
    ("ghp_", 16), ("gho_", 16), ("ghu_", 16), ("ghs_", 16), ("ghr_", 16), ("github_pat_", 16),
    ("glpat-", 16), ("gldt-", 16), ("glrt-", 16), ("glptt-", 16), ("gloas-", 16), ("glcbt-", 16),
    ("glagent-", 16), ("GR1348941", 16), ("ATATT", 30), ("ATBB", 24), ("npm_", 30), ("pypi-", 40),
    ("rubygems_", 40), ("CLOJARS_", 40), ("dckr_pat_", 20), ("AKCp", 40), ("cmVmd", 40), ("sgp_", 30),
    ("CCIPAT_", 30), ("bkua_", 30), ("squ_", 30), ("sqp_", 30),
    // Clouds and hosting
    ("AKIA", 16), ("ASIA", 16), ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 16), ("LTAI", 16), ("dop_v1_", 30),
    ("doo_v1_", 30), ("dor_v1_", 30), ("HRKU-", 30), ("fo1_", 30), ("fm2_", 60), ("nfp_", 30), ("rnd_", 24),
    ("pul-", 30), ("tskey-", 20), ("sha256~", 40), ("dapi", 32), ("pscale_", 30), ("sb_secret_", 20),
    ("sbp_", 30),
    // Payments and shops
    ("sk_", 24), ("sk_live_", 10), ("sk_test_", 10), ("rk_live_", 10), ("rk_test_", 10), ("whsec_", 16),
    ("sq0atp-", 20), ("sq0csp-", 20), ("EAA", 56), ("shpat_", 24), ("shpca_", 24), ("shppa_", 24),
    ("shpss_", 24), ("shippo_", 40), ("EZAK", 40), ("FLWSECK", 24),
    // Messages and mail
    ("xoxb-", 10), ("xoxp-", 10), ("xoxa-", 10), ("xoxs-", 10), ("xoxr-", 10), ("xoxe", 30), ("xoxc-", 16),
    ("xapp-", 16), ("SG.", 30), ("xkeysib-", 40), ("re_", 30), ("key-", 32), ("SK", 32),
    // Vaults, monitoring and other tools
    ("hvs.", 20), ("hvb.", 20), ("dp.pt.", 30), ("dp.st.", 30), ("ops_", 60), ("AGE-SECRET-KEY-", 30),
    ("sntrys_", 30), ("sntryu_", 30), ("glc_", 30), ("glsa_", 30), ("NRAK-", 24), ("dt0c01.", 30),
    ("phx_", 30), ("PMAK-", 30), ("lin_api_", 24), ("ntn_", 30), ("secret_", 40), ("figd_", 30),
    ("pat-na1-", 30), ("pat-eu1-", 30),
    // A JSON Web Token, whoever issued it
    ("eyJ", 40),
];

/// Marks that an issuer puts inside a token, each with the least number of characters that follows it.
pub const ISSUED_MARKS: &[(&str, usize)] = &[(".atlasv1.", 40), ("Q~", 31), (":AA", 30)];

/// Addresses in which the rest of the path is the credential.
pub const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "hooks.zapier.com/hooks/",
];

/// What follows `BEGIN` in the first line of a block that is secret.
pub const PRIVATE_LABELS: &[&str] = &["PRIVATE KEY", "SECRET KEY", "Static key"];

/// Words that make a name secret, also at the end of a longer word such as `PGPASSWORD`.
#[rustfmt::skip]
pub const SECRET_ENDINGS: &[(&str, Secrecy)] = &[
    ("password", Secrecy::Password), ("passwd", Secrecy::Password), ("passphrase", Secrecy::Password),
    ("passcode", Secrecy::Password), ("passwort", Secrecy::Password), ("kennwort", Secrecy::Password),
    ("wachtwoord", Secrecy::Password), ("secret", Secrecy::Key), ("token", Secrecy::Key),
    ("apikey", Secrecy::Key), ("secretkey", Secrecy::Key), ("accesskey", Secrecy::Key),
    ("privatekey", Secrecy::Key), ("authkey", Secrecy::Key), ("appkey", Secrecy::Key),
];

/// Words that make a name secret only if they are a whole part of it, as in `DB_PASS` or `dbPass`.
#[rustfmt::skip]
pub const SECRET_WORDS: &[(&str, Secrecy)] = &[
    ("pass", Secrecy::Password), ("pwd", Secrecy::Password), ("pw", Secrecy::Password),
    ("psk", Secrecy::Password), ("senha", Secrecy::Password), ("sshpass", Secrecy::Password),
    ("dbpass", Secrecy::Password), ("dbpwd", Secrecy::Password), ("pgpass", Secrecy::Password),
    ("storepass", Secrecy::Password), ("keypass", Secrecy::Password), ("rootpw", Secrecy::Password),
    ("bindpw", Secrecy::Password), ("requirepass", Secrecy::Password), ("masterauth", Secrecy::Password),
    ("credential", Secrecy::Key), ("credentials", Secrecy::Key), ("creds", Secrecy::Key),
    ("bearer", Secrecy::Key), ("authorization", Secrecy::Key), ("pat", Secrecy::Key), ("jwt", Secrecy::Key),
    ("key", Secrecy::Possible), ("keys", Secrecy::Possible), ("secrets", Secrecy::Possible),
    ("auth", Secrecy::Possible), ("sig", Secrecy::Possible), ("signature", Secrecy::Possible),
    ("salt", Secrecy::Possible), ("pepper", Secrecy::Possible), ("cookie", Secrecy::Possible),
    ("sessionid", Secrecy::Possible), ("jsessionid", Secrecy::Possible), ("phpsessid", Secrecy::Possible),
    ("dockerconfigjson", Secrecy::Possible),
];

/// Names that are not written in ASCII, and so are looked for as they are.
#[rustfmt::skip]
pub const OTHER_PASSWORD_NAMES: &[&str] =
    &["contraseña", "Contraseña", "пароль", "Пароль", "パスワード", "密码", "密碼", "비밀번호"];

/// Before "key", these say that it is a credential.
#[rustfmt::skip]
pub const SECRET_KINDS_OF_KEY: &[&str] = &[
    "access", "account", "admin", "api", "app", "application", "auth", "client", "consumer", "deploy",
    "encryption", "hmac", "jwt", "licence", "license", "master", "private", "recovery", "role", "secret",
    "server", "service", "session", "shared", "sign", "signing", "subscription", "webhook", "write",
];

/// Before a secret word, these say that it is something else, as in "foreign key" or `second_pass`.
#[rustfmt::skip]
pub const HARMLESS_BEFORE: &[&str] = &[
    "bos", "cache", "composite", "design", "eos", "first", "foreign", "gpg", "hash", "idempotency", "index",
    "lookup", "map", "natural", "next", "object", "pad", "page", "partition", "pub", "public",
    "publishable", "recv", "render", "routing", "row", "second", "shard", "single", "site", "sort", "surrogate",
    "third", "two", "unique",
];

/// Before "password", these name a page or a step, whose value is more likely a label or a remark.
pub const ACTIONS_ON_PASSWORDS: &[&str] =
    &["change", "confirm", "each", "enter", "forgot", "hide", "invalid", "repeat", "reset", "show", "wrong"];

/// Endings of words that say what has happened to a password, or what it is like.
pub const ENDINGS_OF_REMARKS: &[&str] =
    &["ed", "ing", "ly", "ble", "tion", "ive", "ory", "ary", "less", "ent", "al"];

/// After a secret word, these say that the value is about the secret, as in `PASSWORD_FILE`.
#[rustfmt::skip]
pub const HARMLESS_AFTER: &[&str] = &[
    "age", "alg", "algorithm", "alias", "arn", "audience", "budget", "class", "cmd", "column", "command",
    "count", "digest", "dir", "domain", "enabled", "encoder", "encryption", "endpoint", "env", "error", "exp",
    "expiration", "expires", "expiry", "field", "file", "filename", "fingerprint", "format", "hash", "hasher",
    "header", "helper", "hint", "host", "id", "ids", "input", "issuer", "label", "len", "length", "lifetime",
    "limit", "location", "manager", "max", "method", "min", "mode", "name", "namespace", "param", "path",
    "pattern", "policy", "prefix", "prompt", "provider", "rate", "ref", "regex", "required", "reset",
    "rotation", "rounds", "rules", "scheme", "scope", "selector", "size", "source", "stdin", "store",
    "strength", "timeout", "ttl", "type", "uri", "url", "usage", "user", "username", "var", "version",
];

/// What follows a name in a pair such as `name: DB_PASSWORD`, `value: …`.
pub const VALUE_LABELS: &[&str] = &["value", "default", "parametervalue", "body", "secret-string", "data"];

/// Words that stand for "equals" in a sentence.
pub const LINKING_WORDS: &[&str] = &["is", "was", "to", "now", "set", "changed", "still", "ist", "est", "es"];

/// Schemes that come between `Authorization:` and the credential.
pub const AUTHORIZATION_SCHEMES: &[&str] =
    &["bearer", "basic", "token", "apikey", "api-key", "key", "bot", "ssws"];

/// How a program takes a password after one of its flags.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    /// `-p PASSWORD`, or `-pPASSWORD`
    Password,
    /// `-pPASSWORD`. What follows after a space is something else.
    AttachedPassword,
    /// `-u USER:PASSWORD`
    Login,
}

/// A flag that takes a password, and whose own name gives nothing away.
pub struct PasswordFlag {
    /// One of these words has to be in the command. If there are none, the flag counts in any command.
    pub programs: &'static [&'static str],
    pub flag: &'static str,
    pub takes: Takes,
}

pub const PASSWORD_FLAGS: &[PasswordFlag] = &[
    PasswordFlag {
        programs: &["mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump", "7z"],
        flag: "-p",
        takes: Takes::AttachedPassword,
    },
    PasswordFlag {
        programs: &["sshpass", "login", "mongo", "mongosh", "mongodump", "mongorestore", "cqlsh"],
        flag: "-p",
        takes: Takes::Password,
    },
    PasswordFlag {
        programs: &["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"],
        flag: "-P",
        takes: Takes::Password,
    },
    PasswordFlag { programs: &["redis-cli", "valkey-cli"], flag: "-a", takes: Takes::Password },
    PasswordFlag { programs: &["ldapsearch", "ldapadd", "ldapmodify"], flag: "-w", takes: Takes::Password },
    PasswordFlag { programs: &["openssl"], flag: "-k", takes: Takes::Password },
    PasswordFlag { programs: &["http", "https", "xh"], flag: "-a", takes: Takes::Login },
    PasswordFlag { programs: &[], flag: "-u", takes: Takes::Login },
    PasswordFlag { programs: &[], flag: "-U", takes: Takes::Login },
    PasswordFlag { programs: &[], flag: "--user", takes: Takes::Login },
    PasswordFlag { programs: &[], flag: "--proxy-user", takes: Takes::Login },
    PasswordFlag { programs: &[], flag: "--auth", takes: Takes::Login },
];

/// A command that takes a secret by position.
pub struct CommandWithSecret {
    pub name: &'static str,
    /// What has to follow the name, with the space before it.
    pub subcommand: &'static str,
    /// How many arguments come before the secret, not counting flags.
    pub arguments_before: usize,
}

pub const COMMANDS_WITH_SECRET: &[CommandWithSecret] = &[
    CommandWithSecret { name: "ConvertTo-SecureString", subcommand: "", arguments_before: 0 },
    CommandWithSecret { name: "vault", subcommand: " login", arguments_before: 0 },
    CommandWithSecret { name: "htpasswd", subcommand: "", arguments_before: 2 },
    CommandWithSecret { name: "AUTH", subcommand: "", arguments_before: 0 },
];

/// Words of commands that read a secret from a pipe.
pub const READERS_OF_SECRET: &[&str] = &["--password-stdin", "--with-token", "chpasswd", "-S"];

/// The last words of functions whose last argument is a secret, as in `smtp.login` and `SetBasicAuth`.
pub const CALLS_WITH_SECRET: &[&str] = &[
    "auth",
    "authenticate",
    "connect",
    "connection",
    "credential",
    "credentials",
    "login",
    "sign",
    "verify",
];

/// Words that a user and a password follow as a pair.
pub const NAMES_OF_LOGINS: &[&str] = &["login", "creds", "credentials"];

/// The words that a rule begins at, and that no other table has.
pub const OTHER_KEYWORDS: &[&str] = &["identified", "echo", "printf", "log"];

/// Near a generated word, these say that it is no key.
pub const NAMES_OF_HASHES: &[&str] = &[
    "checksum",
    "commit",
    "digest",
    "etag",
    "fingerprint",
    "hash",
    "id",
    "integrity",
    "md",
    "public",
    "sha",
    "ssh",
];

/// How a reference to a secret, or a hash of one, begins.
#[rustfmt::skip]
pub const REFERENCE_PREFIXES: &[&str] = &[
    "arn:", "vault:", "env:", "file:", "ref+", "ssm:", "ENC[", "$ANSIBLE_VAULT", "$env:", "!Ref", "!Sub",
    "!GetAtt", "!secret", "!vault", "!env", "sha256:", "sha512-", "sha256-", "SHA256:", "$2a$", "$2b$", "$2y$",
    "$argon2", "$scrypt$", "$pbkdf2", "pbkdf2_sha",
];

/// What code reads a secret from, as the first part of a name such as `process.env.KEY`.
#[rustfmt::skip]
pub const CODE_ROOTS: &[&str] = &[
    "args", "cfg", "conf", "config", "ctx", "data", "env", "form", "import", "inputs", "local", "options",
    "opts", "os", "params", "process", "props", "req", "request", "secrets", "self", "settings", "this", "user",
    "values", "var", "vars",
];

/// Values that say something about a secret, or give its type, and are none.
#[rustfmt::skip]
pub const NOT_SECRETS: &[&str] = &[
    "any", "async", "auto", "await", "bcrypt", "blank", "bool", "boolean", "bytes", "disabled", "done", "empty", "enabled",
    "encrypted", "env", "environment", "expired", "false", "generated", "hashed", "hidden", "include",
    "inherit", "invalid", "keychain", "mandatory", "masked", "maximum", "minimum", "missing", "n/a", "never",
    "new", "nil", "none", "null", "number", "off", "omit", "omitted", "optional", "pass", "passwd", "password",
    "pending", "prompt", "random", "read", "redacted", "removed", "required", "reset", "revoked", "rotated",
    "same", "same-origin", "scrypt", "secret", "secretstr", "skip", "stored", "str", "string", "tbd", "text", "todo",
    "token", "true", "unchanged", "undefined", "unknown", "unset", "value", "varchar", "vault", "write", "yes",
];

/// A value that is made of words, one of which is here, is a blank to fill in.
pub const PLACEHOLDER_WORDS: &[&str] = &["your", "here", "example", "placeholder", "replace", "insert"];

/// Terms that have digits in them and are words all the same. Their digits are left out here.
#[rustfmt::skip]
pub const TERMS_WITH_DIGITS: &[&str] = &[
    "aes", "argon", "argond", "argoni", "argonid", "auth", "base", "blake", "blakeb", "chacha", "ec", "ed", "es",
    "f", "fa", "fido", "i", "uint", "hs", "http", "in", "int", "ipv", "iso", "ks", "md", "oauth", "p", "pbkdf", "pkcs", "poly",
    "rfc", "rs", "rsa", "s", "sha", "tls", "u", "utf", "uuid", "uuidv", "v", "wpa", "x", "zxcvbn",
    // Units and ordinals, as in 12h or 2nd
    "b", "bit", "bits", "byte", "bytes", "char", "chars", "d", "days", "h", "k", "kb", "m", "mb", "min", "ms",
    "nd", "rd", "st", "th",
];

/// Words that show a text to be a sentence, and not a passphrase.
#[rustfmt::skip]
pub const SENTENCE_WORDS: &[&str] = &[
    "a", "after", "an", "and", "are", "as", "at", "be", "before", "but", "by", "can", "every", "flag", "for",
    "from", "has", "if", "in", "is", "it", "must", "no", "not", "of", "on", "only", "option", "or", "per", "see",
    "should", "so", "that", "the", "to", "until", "via", "was", "when", "will", "with",
];

/// For each letter from a to z, the letters that commonly follow it in an English word.
#[rustfmt::skip]
pub const USUAL_FOLLOWERS: [&str; 26] = [
    "bcdfghiklmnprstuvwxyz", "aceijlmorstuy", "acehiklorstuy", "abdegijlmorsuvwy", "abcdefghijlmnopqrstuvwxy",
    "aefilorstuy", "aeghilmnorsuy", "aeilmnorstuy", "abcdefgklmnopqrstvxz", "aeosu", "aeilnsuy",
    "abcdefilnopstuvy", "abeilmnopsuy", "acdefgiklmnopstuvwy", "abcdefgijklmnoprstuvwxy", "adehiloprstuy", "lu",
    "abcdefgiklmnoprstuvwy", "acefhiklmnopqstuwy", "acdefhilmoprstuwy", "abcdefgilmnoprstz", "aeiou",
    "aehilnors", "aceipt", "eilmnopst", "aeiz",
];

pub fn is_among(word: &str, table: &[&str]) -> bool {
    table.iter().any(|row| row.eq_ignore_ascii_case(word))
}
