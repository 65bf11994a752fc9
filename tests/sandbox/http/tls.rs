use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;

use super::*;

/// A server with a certificate for `name`, and a folder with the `ca.pem` that signed it.
pub fn serving(name: &str) -> (Server, TempDir) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "Test authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let (mut leaf, key) = (CertificateParams::new([name.to_owned()]).unwrap(), KeyPair::generate().unwrap());
    // macOS takes only a server certificate that says it is one, and that is short-lived.
    leaf.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let (epoch, day) = (rcgen::date_time_ymd(1970, 1, 1), std::time::Duration::from_secs(86_400));
    let now = epoch + std::time::UNIX_EPOCH.elapsed().unwrap();
    (leaf.not_before, leaf.not_after) = (now - day, now + day);
    serve(&leaf.signed_by(&key, &authority).unwrap(), &key, &authority.pem())
}

#[allow(deprecated, reason = "the provider is the one that the host uses")]
fn serve(certificate: &rcgen::Certificate, key: &KeyPair, trusted: &str) -> (Server, TempDir) {
    let chain = vec![certificate.der().clone()];
    let tls = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, PrivateKeyDer::Pkcs8(key.serialize_der().into()));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("ca.pem"), trusted).unwrap();
    (Server::secure(tls.unwrap()), folder)
}

pub fn trusting(folder: &TempDir, targets: &[&str]) -> Policy {
    let mut policy = policy_for("http.ca_file = 'ca.pem'", targets);
    policy.relative_to(folder.path());
    policy
}

#[test]
fn a_certificate_must_be_signed_by_a_trusted_authority() {
    let ((server, own), (_, other)) = (serving("127.0.0.1"), serving("127.0.0.1"));
    let trusted = Sandbox::new(trusting(&own, &[&server.url])).unwrap();
    assert_eq!(answer(&send(&trusted, "POST", &server.at("/a")))["body"], "POST /a");

    let outcome = send(&Sandbox::new(trusting(&other, &[&server.url])).unwrap(), "POST", &server.url);
    assert_eq!(fault(&outcome), format!("cannot connect to {}: its certificate is not trusted", server.url));
    assert_eq!(effects(&outcome), [EffectStatus::Failed]);
    assert!(fault(&get(&reaching(&[&server.url]), &server.url)).starts_with("cannot connect"));
    assert_eq!(server.lines(), ["POST /a"]);
}

#[test]
fn a_certificate_must_be_for_the_name_in_the_url() {
    let (server, folder) = serving("localhost");
    let named = format!("https://localhost:{}", server.port);
    let sandbox = Sandbox::new(trusting(&folder, &[&named, &server.url])).unwrap();
    answer(&get(&sandbox, &named));
    assert!(fault(&get(&sandbox, &server.url)).ends_with("its certificate is for another name"));
}

#[test]
fn the_ca_file_is_checked_at_once_and_out_of_reach() {
    let (_, folder) = serving("localhost");
    let policy = trusting(&folder, &[]).mount(Mount::new(folder.path(), MountMode::Write));
    let mut relaxed = policy.clone();
    relaxed.files.unhide.push("*.pem".into());
    let outcome = Sandbox::new(relaxed).unwrap().call(Call::write_file("ca.pem", "another")).unwrap();
    assert_eq!(outcome.status, Status::Blocked);
    for contents in ["", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"] {
        fs::write(folder.path().join("ca.pem"), contents).unwrap();
        for error in [Sandbox::new(policy.clone()).unwrap_err(), policy.exposure().unwrap_err()] {
            assert!(error.to_string().contains("must hold valid certificates in PEM"), "{error}");
        }
    }
}

#[test]
fn a_self_signed_certificate_is_trusted_if_it_is_listed_current_and_for_the_name() {
    let reach = |alternative: &[&str], common: &str, year, is_listed| {
        let mut own = CertificateParams::new(Vec::from_iter(alternative.iter().map(|name| name.to_string()))).unwrap();
        (own.is_ca, own.not_after) = (IsCa::Ca(BasicConstraints::Unconstrained), rcgen::date_time_ymd(year, 1, 1));
        own.distinguished_name.push(DnType::CommonName, common);
        let [key, other] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let certificate = own.self_signed(&key).unwrap();
        let listed = if is_listed { certificate.pem() } else { own.self_signed(&other).unwrap().pem() };
        let (server, folder) = serve(&certificate, &key, &listed);
        let named = format!("https://localhost:{}", server.port);
        get(&Sandbox::new(trusting(&folder, &[&named, &server.url])).unwrap(), &named).is_ok()
    };
    assert!(reach(&["localhost"], "Test", 3000, true) && reach(&[], "localhost", 3000, true));
    assert!(!reach(&["localhost"], "Test", 3000, false) && !reach(&["localhost"], "Test", 2001, true));
    assert!(!reach(&["other.test"], "localhost", 3000, true) && !reach(&[], "localhost.test", 3000, true));
}
