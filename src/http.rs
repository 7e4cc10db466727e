//! The certificates and the proxy for HTTP calls. Only `ask` and the model's download make such a call.

use std::ffi::OsString;
use std::sync::Arc;

use rustls_native_certs::load_native_certs;
use ureq::Proxy;
use ureq::config::ConfigBuilder;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig, TlsProvider};
use ureq::typestate::AgentScope;

use crate::Problem;

/// In the order in which the HTTP library tries them.
const PROXY_VARIABLES: [&str; 6] =
    ["ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but needs no build tools beyond the linker's"
)]
pub fn config_for(url: &Uri) -> Result<ConfigBuilder<AgentScope>, Problem> {
    let tls = TlsConfig::builder()
        .provider(TlsProvider::Rustls)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(trusted_roots(url)?);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy_for(url)?)
        .user_agent(concat!("ulc/", env!("CARGO_PKG_VERSION")));
    Ok(config)
}

/// The system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name, and Mozilla's for a system
/// that has none.
fn trusted_roots(url: &Uri) -> Result<RootCerts, Problem> {
    let native = load_native_certs();
    let names_a_file = non_empty_variable("SSL_CERT_FILE").is_some();
    if names_a_file && native.certs.is_empty() && url.scheme_str() == Some("https") {
        let cause = native.errors.first().map_or("it has none".into(), ToString::to_string);
        return Err(Problem::new(format!("cannot read a certificate from SSL_CERT_FILE: {cause}"))
            .hint("set it to a file of PEM certificates, or unset it"));
    }
    let roots = native.certs.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    Ok(roots.map(|der| Certificate::from_der(der).to_owned()).into())
}

/// A proxy that cannot be read is an error here, since the library would pass over it and connect directly.
fn proxy_for(url: &Uri) -> Result<Option<Proxy>, Problem> {
    // Through a proxy, a call that is meant for this machine would leave it, with the ledger's text.
    if matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        return Ok(None);
    }
    let Some((name, value)) =
        PROXY_VARIABLES.into_iter().find_map(|name| Some((name, non_empty_variable(name)?)))
    else {
        return Ok(None);
    };
    if value.to_str().is_none_or(|address| Proxy::new(address).is_err()) {
        return Err(Problem::new(format!("{name} is not a proxy that ulc can use, so nothing was sent"))
            .hint(
                "write it like http://host:3128 or socks5h://host:1080, with any password percent-encoded",
            ));
    }
    Ok(Proxy::try_from_env())
}

fn non_empty_variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
