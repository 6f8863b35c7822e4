use galley_testbed::Site;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_server::TraceServiceServer;
use tonic::transport::server::TcpIncoming;
use tonic::transport::{Identity, Server, ServerTlsConfig};

use crate::observability::Collector;
use crate::site;

/// Writes `NAME.pem` and `NAME.key`.
fn certify(site: &Site, name: &str, host: &str) -> Identity {
    let made = rcgen::generate_simple_self_signed([host.into()]).unwrap();
    let (certificate, key) = (made.cert.pem(), made.signing_key.serialize_pem());
    site.write(&format!("{name}.pem"), &certificate);
    site.write(&format!("{name}.key"), &key);
    Identity::from_pem(certificate, key)
}

#[test]
fn a_bad_certificate_is_not_waited_out() {
    let site = site();
    certify(&site, "ours", "elsewhere.invalid");
    certify(&site, "other", "127.0.0.1");
    let coordinator = site.coordinator("state", "--tls-cert ours.pem --tls-key ours.key");
    for program in ["galley-worker", "galley jobs"] {
        for (trusted, fault) in [("ours", "not valid for name"), ("other", "BadSignature")] {
            let flags =
                format!("--coordinator https://{} --ca-cert {trusted}.pem", coordinator.address);
            let told = site.run(&format!("{program} {flags}")).expect(2).stderr;
            assert!(told.contains("certificate is not accepted") && told.contains(fault), "{told}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn traces_reach_a_collector_whose_certificate_the_system_trusts() {
    let (site, collector) = (site(), Collector::default());
    let tls = ServerTlsConfig::new().identity(certify(&site, "collector", "127.0.0.1"));
    certify(&site, "other", "127.0.0.1");
    let incoming = TcpIncoming::bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let otlp = format!("--otlp https://{}", incoming.local_addr().unwrap());
    let service = TraceServiceServer::new(collector.clone());
    tokio::spawn(Server::builder().tls_config(tls).unwrap().serve_with_incoming(service, incoming));

    for (trusted, arrives) in [("other", false), ("collector", true)] {
        let trusted = ("SSL_CERT_FILE", &*format!("{trusted}.pem"));
        site.run_with(trusted, &format!("verify sampler.olv {otlp}")).expect(1);
        assert_eq!(collector.0.lock().unwrap().iter().any(|span| span.name == "verify"), arrives);
    }
}
