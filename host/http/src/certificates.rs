//! Which servers' certificates are trusted.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use fuelbox_core::Error;
use fuelbox_core::fork::PerProcess;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;

/// Far beyond any real bundle. It stops a mistaken path, such as a device, from filling memory.
const MAX_CA_FILE_SIZE: u64 = 16 << 20;

/// In DER.
const COMMON_NAME: &[u8] = b"\x06\x03\x55\x04\x03";

pub(crate) type Roots = Vec<CertificateDer<'static>>;

/// The certificates of a PEM file.
pub(crate) fn read_roots(path: &Path) -> Result<Roots, Error> {
    let failed = |cause: &dyn Display| Error::policy(format!("http.ca_file {}: {cause}", path.display()));
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_CA_FILE_SIZE + 1).read_to_end(&mut bytes));
    if read.map_err(|error| failed(&error).with_source(error))? as u64 > MAX_CA_FILE_SIZE {
        return Err(failed(&"it is too large to be a list of certificates"));
    }
    let roots = CertificateDer::pem_slice_iter(&bytes).collect::<Result<Roots, _>>().unwrap_or_default();
    match RootCertStore::empty().add_parsable_certificates(roots.iter().cloned()) {
        (1.., 0) => Ok(roots),
        _ => Err(failed(&"it must hold valid certificates in PEM, each starting with -----BEGIN CERTIFICATE-----")),
    }
}

/// Makes its verifiers at a handshake: the platform's is slow to make, and fails on a system without roots, where plain
/// HTTP should still work.
#[derive(Debug)]
pub(crate) struct LazyVerifier {
    pub provider: Arc<CryptoProvider>,
    pub extra_roots: Roots,
}

impl LazyVerifier {
    /// Clients share it, so that making one is cheap.
    fn platform(&self) -> Result<&'static Verifier, rustls::Error> {
        static MADE: PerProcess<Result<Verifier, rustls::Error>> = PerProcess::new();
        MADE.get(|| Verifier::new(Arc::clone(&self.provider))).as_ref().map_err(Clone::clone)
    }

    /// The extra roots are kept from the platform, so that they mean the same on every system.
    fn own(&self) -> Option<Arc<WebPkiServerVerifier>> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(self.extra_roots.iter().cloned());
        WebPkiServerVerifier::builder_with_provider(Arc::new(roots), Arc::clone(&self.provider)).build().ok()
    }
}

/// Whether a certificate that is itself listed was refused only for being what `openssl req -x509` makes: an authority,
/// perhaps with the server's name as its common name alone. Both checks come after that of its dates.
fn stands_for_itself(certificate: &CertificateDer<'_>, name: &ServerName<'_>, error: &CertificateError) -> bool {
    let Ok(parsed) = webpki::EndEntityCert::try_from(certificate) else { return false };
    let is_excused = match error {
        CertificateError::Other(other) => other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity),
        _ => matches!(error, CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. }),
    };
    let has_common_name = |name: &str| {
        let (subject, text) = (parsed.subject(), [&[name.len() as u8], name.as_bytes()].concat());
        // The byte between is the type of the string.
        subject.windows(COMMON_NAME.len() + 1 + text.len()).any(|it| it.starts_with(COMMON_NAME) && it.ends_with(&text))
    };
    let is_named = match name {
        ServerName::DnsName(name) if parsed.valid_dns_names().next().is_none() => has_common_name(name.as_ref()),
        _ => parsed.verify_is_valid_for_subject_name(name).is_ok(),
    };
    is_excused && is_named
}

impl ServerCertVerifier for LazyVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let by_platform = || self.platform()?.verify_server_cert(certificate, intermediates, name, ocsp, now);
        match self.own().map(|own| own.verify_server_cert(certificate, intermediates, name, ocsp, now)) {
            None | Some(Err(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer))) => by_platform(),
            Some(Err(rustls::Error::InvalidCertificate(error)))
                if self.extra_roots.contains(certificate) && stands_for_itself(certificate, name, &error) =>
            {
                Ok(ServerCertVerified::assertion())
            }
            Some(verdict) => verdict.or_else(|error| by_platform().map_err(|_| error)),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
