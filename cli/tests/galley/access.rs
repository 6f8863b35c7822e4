use crate::site;

const TOKENS: &str = "--worker-token for-workers --client-token for-clients --log trace";

#[test]
fn each_kind_of_call_needs_its_own_token_and_no_log_shows_one() {
    let site = site();
    let coordinator = site.coordinator("state", TOKENS);
    let url = coordinator.url();
    for (program, wrong, kind) in
        [("galley jobs", "for-workers", "client"), ("galley-worker", "for-clients", "worker")]
    {
        let without = site.run(&format!("{program} --coordinator {url}")).expect(2);
        assert!(without.stderr.contains(&format!("needs the {kind} token")), "{without:?}");
        let mistaken =
            site.run(&format!("{program} --coordinator {url} --token {wrong}")).expect(2);
        assert!(mistaken.stderr.contains(&format!("not the {kind} token")), "{mistaken:?}");
    }

    site.write("token", "for-clients\n");
    let worker = site.worker(&url, "--token for-workers --log trace");
    let client = site.run(&format!(
        "galley verify sampler.olv --coordinator {url} --token-file token --log trace"
    ));
    for log in [client.expect(1).stderr, worker.stderr(), coordinator.process.stderr()] {
        assert!(
            log.contains("TRACE") && !log.contains("for-workers") && !log.contains("for-clients")
        );
    }
}

#[test]
fn tls_works_with_a_trusted_certificate_and_only_so() {
    let site = site();
    for name in ["ours", "other"] {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
        site.write(&format!("{name}.pem"), made.cert.pem());
        site.write(&format!("{name}.key"), made.signing_key.serialize_pem());
    }
    let coordinator = site.coordinator("state", "--tls-cert ours.pem --tls-key ours.key");
    let url = format!("https://{}", coordinator.address);
    let _worker = site.worker(&url, "--ca-cert ours.pem");
    site.run(&format!("galley verify sampler.olv --coordinator {url} --ca-cert ours.pem"))
        .expect(1);
    let untrusted = site.run(&format!("galley jobs --coordinator {url} --ca-cert other.pem"));
    assert!(untrusted.expect(2).stderr.contains("certificate"));
    site.run(&format!("galley jobs --coordinator {}", coordinator.url())).expect(2);
}
