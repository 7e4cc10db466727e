//! Random secrets, and the ways in which people write them down. `§` marks the secret's place.

use fastrand::Rng;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const SYMBOLS: &str = r##"!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~"##;

#[rustfmt::skip]
const FOR_PASSWORDS: &[&str] = &[
    // Env files and shells
    "DB_PASSWORD=§", "DB_PASSWORD=\"§\"", "DB_PASSWORD='§'", "PORT=80\nSMTP_PASS=§\nDEBUG=1", "DB_PASSWORD_PROD=§",
    "export PGPASSWORD='§'", "PGPASSWORD=§ psql -h db", "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
    "set DB_PWD=§", "$env:DB_PASSWORD = \"§\"", "ENV ADMIN_PASSWORD §", "DB_PASSWORD=${DB_PASSWORD:-§}",
    // YAML, JSON, TOML, INI and XML
    "password: §", "db:\n  user: app\n  password: \"§\"\n  port: 5432", "POSTGRES_PASSWORD: §", "- MYSQL_PASSWORD=§",
    "password: |\n  §\nport: 1", "{\"user\": \"app\", \"password\": \"§\"}", "{\"dbPassword\":\"§\",\"port\":1}",
    r#"{\"password\":\"§\"}"#, "[database]\npassword = \"§\"", "passphrase = '§'", "spring.datasource.password=§",
    "password = §", "<password>§</password>", "<add key=\"DbPassword\" value=\"§\" />",
    // Code
    "const password = \"§\";", "let password: &str = \"§\";", "password := \"§\"", "'password' => '§',",
    "connect(host=\"db\", password=\"§\")", "config.setPassword(\"§\");", "define('DB_PASSWORD', '§');",
    "os.getenv(\"DB_PASSWORD\", \"§\")", "const pw = process.env.PW || \"§\"", "#define WIFI_PASSWORD \"§\"",
    "smtp.login(\"me@example.com\", \"§\")", "requests.get(url, auth=(\"admin\", \"§\"))",
    // SQL
    "CREATE USER app WITH PASSWORD '§';", "alter role app with password '§';", "CREATE LOGIN app WITH PASSWORD = '§';",
    "CREATE USER 'app'@'%' IDENTIFIED BY '§';", "ALTER USER root IDENTIFIED WITH mysql_native_password BY '§';",
    // Flags
    "mysql -u root -p§ shop", "mysqldump -uroot -p'§' shop", "tool --password §", "tool --password=§ --verbose",
    "sshpass -p '§' ssh host", "docker login -u me -p § registry.test", "redis-cli -h db -a § ping",
    "curl -u me:§ https://x.test", "curl --user='me:§' https://x.test", "keytool -storepass § -list",
    "ConvertTo-SecureString '§' -AsPlainText", "echo '§' | docker login --password-stdin", "htpasswd -b users admin §",
    // URLs and connection strings
    "postgres://app:§@db:5432/shop", "smtp://me@example.com:§@smtp.example.com:587", "redis://:§@cache:6379/0",
    "DATABASE_URL=mongodb+srv://app:§@cluster.example.com/shop?w=1", "app:§@tcp(db:3306)/shop",
    "Server=db;User Id=sa;Password=§;Encrypt=true", "jdbc:mysql://db/shop?user=app&password=§&ssl=true",
    "host=db user=app password=§ dbname=shop", "machine example.com login me password §",
    // Kubernetes
    "env:\n- name: DB_PASSWORD\n  value: §", "{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}",
    "kind: Secret\nmetadata:\n  name: db\nstringData:\n  dsn: §", "kubectl create secret generic db --from-literal=dsn=§",
    // Sentences
    "Log in with admin / §", "user bob, pass §",
    "The password is § until Friday.", "Password: §", "**Password:** `§`", "The password for the staging database is §",
];

#[rustfmt::skip]
const FOR_KEYS: &[&str] = &[
    "API_KEY=§", "AWS_SECRET_ACCESS_KEY=§", "export STRIPE_WEBHOOK_SECRET=\"§\"", "API_KEY_PROD=§", "MAILGUN_KEY=§",
    "SECRET_KEY_BASE=§", "aws_secret_access_key = §", "client_secret: §", "token: §", "{\"apiKey\": \"§\"}",
    "{\"access_token\":\"§\",\"expires_in\":60}", "api-key = \"§\"", "os.environ[\"API_KEY\"] = \"§\"",
    "new Client({ apiKey: '§' })", "val authToken = \"§\"", "SECRET = b'§'", "tool --api-key §", "tool --token=§",
    "aws configure set aws_secret_access_key §", "gh secret set NPM_TOKEN --body §", "curl -u §: https://x.test",
    "Authorization: Bearer §", "curl -H \"Authorization: Basic §\" https://x.test", "curl -H 'X-Api-Key: §' https://x.test",
    "{\"Authorization\": \"Token §\"}", "Cookie: theme=dark; session=§", "PRIVATE-TOKEN: §",
    "https://x.test/v1/map?q=1&api_key=§&zoom=3", "https://x.test/c?sv=2022-11-02&sp=r&sig=§",
    "https://oauth2:§@git.example.com/me/shop.git", "AccountName=shop;AccountKey=§;EndpointSuffix=example.com",
    "//registry.example.com/:_authToken=§", "apiVersion: v1\ndata:\n  first: §\nkind: Secret", "client-key-data: §",
    "The API key is §.", "Use the token § for now", "| API_KEY | § |",
];

#[rustfmt::skip]
const FOR_KEY_BLOCKS: &[&str] = &[
    "-----BEGIN OPENSSH PRIVATE KEY-----\n§\n-----END OPENSSH PRIVATE KEY-----",
    "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,82EE\n\n§\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\nComment: A key\n\n§\n-----END PGP PRIVATE KEY BLOCK-----",
    "-----BEGIN EC PRIVATE KEY-----\n§",
    "{\"private_key\": \"-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----\\n\"}",
    "PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 3\n§",
];

/// A prefix, and the length of what follows it. Each is split in two, so that no scanner takes it for a leak.
#[rustfmt::skip]
const ISSUERS: &[(&str, &str, usize)] = &[
    ("gh", "p_", 36), ("github", "_pat_", 82), ("gl", "pat-", 20), ("sk", "-ant-api03-", 95), ("sk", "-proj-", 120),
    ("sk", "_live_", 24), ("xo", "xb-1234567890-", 24), ("AI", "za", 35), ("np", "m_", 36), ("h", "f_", 34),
    ("S", "G.", 66), ("ey", "JhbGciOiJIUzI1NiJ9.", 80), ("AK", "IA", 16), ("hv", "s.", 90),
];

pub struct Sample {
    pub syntax: &'static str,
    pub secret: String,
    pub text: String,
}

/// `rounds` samples of each syntax.
pub fn samples(seed: u64, rounds: usize) -> Vec<Sample> {
    let (mut rng, mut samples) = (Rng::with_seed(seed), Vec::new());
    let mut add = |syntax: &'static str, secret: String| {
        samples.push(Sample { syntax, text: syntax.replace('§', &secret), secret });
    };
    for _ in 0..rounds {
        FOR_PASSWORDS.iter().for_each(|syntax| add(syntax, password(&mut rng)));
        FOR_KEYS.iter().for_each(|syntax| add(syntax, key(&mut rng)));
        FOR_KEY_BLOCKS.iter().for_each(|syntax| add(syntax, key_block(&mut rng)));
        for (start, end, length) in ISSUERS {
            let alphabet =
                if *start == "AK" { [UPPER, "234567"].concat() } else { [LOWER, UPPER, DIGITS].concat() };
            add("We deploy with §, for now", [start, end, &*draw(&mut rng, &alphabet, *length)].concat());
        }
    }
    samples
}

/// As password managers make them.
fn password(rng: &mut Rng) -> String {
    let letters_and_digits = [LOWER, UPPER, DIGITS].concat();
    let symbols = ["", "!@#$%^&*", SYMBOLS, SYMBOLS][rng.usize(..4)];
    let length = rng.usize(10..=32);
    draw(rng, &(letters_and_digits + symbols), length)
}

/// Hex, base62, base64, URL-safe base64, base36, or a UUID.
fn key(rng: &mut Rng) -> String {
    let (hex, base62) = ("0123456789abcdef", [LOWER, UPPER, DIGITS].concat());
    let length = [24, 32, 40, 48, 64][rng.usize(..5)];
    match rng.usize(..6) {
        0 => draw(rng, hex, length),
        1 => draw(rng, &base62, length),
        2 => draw(rng, &(base62 + "+/"), length) + ["", "=", "=="][rng.usize(..3)],
        3 => draw(rng, &(base62 + "-_"), length),
        4 => draw(rng, &[LOWER, DIGITS].concat(), length),
        _ => [8, 4, 4, 4, 12].map(|length| draw(rng, hex, length)).join("-"),
    }
}

fn key_block(rng: &mut Rng) -> String {
    let last = rng.usize(3..=16) * 4;
    [64, 64, last].map(|length| draw(rng, &[LOWER, UPPER, DIGITS, "+/"].concat(), length)).join("\n")
}

fn draw(rng: &mut Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect()
}
