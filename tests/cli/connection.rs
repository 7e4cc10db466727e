//! Whom `ulc ask` trusts and which way it goes, against servers and proxies on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{JoinHandle, spawn};

use crate::support::*;

/// This machine, by a name that ulc does not know for it and that needs no lookup.
const LOOPBACK: &str = "[::ffff:127.0.0.1]";

fn listener() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// Reads a request's head, and returns its first line and the length of its body.
fn read_head(reader: &mut impl BufRead) -> std::io::Result<(String, u64)> {
    let mut head = String::new();
    while reader.read_line(&mut head)? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    Ok((head.lines().next().unwrap_or_default().to_owned(), length.unwrap_or(0)))
}

fn answer(stream: impl Read + Write) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    let (_, length) = read_head(&mut reader)?;
    reader.by_ref().take(length).read_to_end(&mut Vec::new())?;
    let body = json!({"content": [{"type": "text", "text": "An answer"}]}).to_string();
    write!(reader.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len())?;
    reader.get_mut().flush()
}

fn serve_once(serve: impl FnOnce(TcpStream) + Send + 'static) -> (u16, JoinHandle<()>) {
    let (listener, port) = listener();
    (port, spawn(move || serve(listener.accept().unwrap().0)))
}

fn ask(home: &Home, url: &str) -> Run {
    home.ulc(["ask", "goal", "--timeout", "20"]).env("ANTHROPIC_BASE_URL", url)
}

#[track_caller]
fn was_never_called(listener: &TcpListener) {
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_is_trusted_only_through_a_certificate_that_the_user_has_named() {
    use std::sync::Arc;

    use rustls::pki_types::PrivatePkcs8KeyDer;

    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(issued.signing_key.serialize_der());
    #[allow(deprecated, reason = "the provider that ulc itself is built with")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        rustls::ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    let config = config.with_no_client_auth().with_single_cert(vec![issued.cert.der().clone()], key.into());
    let (config, (listener, port)) = (Arc::new(config.unwrap()), listener());
    spawn(move || {
        for stream in listener.incoming() {
            let connection = rustls::ServerConnection::new(config.clone()).unwrap();
            _ = answer(rustls::StreamOwned::new(connection, stream.unwrap()));
        }
    });

    let (home, url) = (Home::shop(), format!("https://127.0.0.1:{port}"));
    let file = home.write("authorities/own.pem", issued.cert.pem());
    ask(&home, &url).fails_with(&[
        "asking claude-haiku-5-5…",
        "error: 127.0.0.1 is not trusted, so nothing was sent: io: invalid peer certificate: \
         UnknownIssuer",
        "hint: if your network has its own authority, add that to the system's certificates, or \
         name its PEM file in SSL_CERT_FILE",
    ]);
    ask(&home, &url)
        .env("SSL_CERT_FILE", home.path("missing.pem"))
        .may_say(&["asking claude"])
        .fails("cannot read a certificate");
    for (variable, path) in [("SSL_CERT_FILE", file), ("SSL_CERT_DIR", home.path("authorities"))] {
        assert_eq!(
            ask(&home, &url).env(variable, path).says(&["asking claude-haiku-5-5…"]).succeeds().stdout,
            "An answer\n"
        );
    }
}

#[test]
fn the_call_goes_through_a_socks_proxy() {
    for scheme in ["socks5", "socks5h"] {
        let (server, port) = listener();
        let (proxy_port, proxy) = serve_once(|mut stream| {
            // A greeting and our choice of no login, then a request and our consent.
            for reply in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
                assert!(stream.read(&mut [0; 300]).unwrap() > 2);
                stream.write_all(reply).unwrap();
            }
            answer(stream).unwrap();
        });
        let home = Home::shop();
        let run = ask(&home, &format!("http://{LOOPBACK}:{port}"))
            .env("ALL_PROXY", format!("{scheme}://127.0.0.1:{proxy_port}"));
        assert_eq!(run.says(&["asking claude-haiku-5-5…"]).succeeds().stdout, "An answer\n");
        proxy.join().unwrap();
        was_never_called(&server);
    }
}

#[test]
fn a_proxy_that_refuses_or_cannot_be_used_stops_the_call() {
    let ((server, port), home) = (listener(), Home::shop());
    let url = format!("https://{LOOPBACK}:{port}");
    let (proxy_port, proxy) = serve_once(|stream| {
        has(&read_head(&mut BufReader::new(&stream)).unwrap().0, &["CONNECT "]);
        write!(&stream, "HTTP/1.1 403 Forbidden\r\n\r\n").unwrap();
    });
    let refusing = format!("http://me:Hunter2xyz@127.0.0.1:{proxy_port}");
    lacks(
        &ask(&home, &url)
            .env("https_proxy", refusing)
            .may_say(&["asking claude"])
            .fails("through the proxy 127.0.0.1")
            .stderr,
        &["Hunter2"],
    );
    proxy.join().unwrap();
    for unusable in ["gopher://127.0.0.1:1", "http://a b@127.0.0.1:1"] {
        ask(&home, &url).env("ALL_PROXY", unusable).fails_with(&[
            "asking claude-haiku-5-5…",
            "error: ALL_PROXY is not a proxy that ulc can use, so nothing was sent",
            "hint: write it like http://host:3128 or socks5h://host:1080, with any password \
             percent-encoded",
        ]);
    }
    was_never_called(&server);
}

#[test]
fn localhost_and_the_hosts_in_no_proxy_are_called_directly() {
    let (proxy, proxy_port) = listener();
    for (host, exempt) in [("127.0.0.1", ""), (LOOPBACK, "*")] {
        let (home, (port, _)) = (Home::shop(), serve_once(|stream| answer(stream).unwrap()));
        let run = ask(&home, &format!("http://{host}:{port}")).env("NO_PROXY", exempt);
        run.env("ALL_PROXY", format!("socks5://127.0.0.1:{proxy_port}"))
            .says(&["asking claude-haiku-5-5…"])
            .succeeds();
    }
    was_never_called(&proxy);
}
