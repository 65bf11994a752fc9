use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use super::*;

fn through(proxy: &Server, settings: &str, targets: &[&str]) -> Sandbox {
    Sandbox::new(policy_for(&format!("http.proxy = '{}'\n{settings}", proxy.url), targets)).unwrap()
}

#[test]
fn a_request_goes_through_the_proxy_only_if_its_target_is_allowed() {
    let (proxy, server, other) = (Server::answering(|_| reply(200, "", "proxied")), Server::usual(), Server::usual());
    let named = format!("http://localhost:{}", other.port);
    let sandbox = through(&proxy, "", &[&server.url, &named]);
    assert_eq!(answer(&get(&sandbox, &server.at("/a")))["body"], "proxied");
    assert!(refusal(&get(&sandbox, &other.url)).contains("not on the allowlist"));
    assert!(refusal(&get(&sandbox, &named)).contains("resolves to a loopback address"));
    assert_eq!((proxy.lines(), server.connections()), (vec![format!("GET {}", server.at("/a"))], 0));

    let direct = through(&proxy, "http.no_proxy = ['.example.com', '127.0.0.0/8']", &[&server.url]);
    assert_eq!(answer(&get(&direct, &server.at("/b")))["body"], "GET /b");
}

#[test]
fn the_proxys_credential_goes_to_it_alone_and_is_masked() {
    // Cargo sets it.
    let credential = "http.proxy_credential = { variable = 'CARGO_PKG_DESCRIPTION', user = 'ada' }";
    let proxy = Server::answering(|request| reply(407, "", request.header("proxy-authorization").unwrap()));
    let server = Server::usual();
    assert_eq!(answer(&get(&through(&proxy, credential, &[&server.url]), &server.url))["body"], "Basic [masked]");
    answer(&get(
        &through(&proxy, &format!("{credential}\nhttp.no_proxy = ['127.0.0.1']"), &[&server.url]),
        &server.url,
    ));
    assert_eq!(server.take()[0].header("proxy-authorization"), None);
}

#[test]
fn https_is_tunnelled() {
    let ((server, folder), listener) = (tls::serving("127.0.0.1"), TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, proxy) = (server.port, listener.local_addr().unwrap());
    let tunnel = thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        let head = BufReader::new(&client).lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let (head, mut target) = (Vec::from_iter(head), TcpStream::connect(("127.0.0.1", port)).unwrap());
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let (mut from, mut to) = (client.try_clone().unwrap(), target.try_clone().unwrap());
        thread::spawn(move || io::copy(&mut from, &mut to));
        _ = io::copy(&mut target, &mut client);
        head
    });
    let mut policy = tls::trusting(&folder, &[&server.url]);
    policy.http.proxy = Some(proxy.to_string());
    let sandbox = Sandbox::new(policy).unwrap();
    assert_eq!(answer(&get(&sandbox, &server.at("/a")))["body"], "GET /a");
    assert_eq!(tunnel.join().unwrap()[0], format!("CONNECT 127.0.0.1:{port} HTTP/1.1"));
}

#[test]
fn a_setting_that_cannot_be_used_is_named_without_its_password() {
    for (settings, cause) in [
        ("http.proxy = 'http://ada:hunter2@127.0.0.1:1'", "proxy_credential"),
        ("http.proxy = 'socks5://127.0.0.1:1'", "must be http://"),
        ("http.proxy = '127.0.0.1:1'\nhttp.no_proxy = ['a,b']", "no domain"),
        ("http.no_proxy = ['a']", "need http.proxy"),
    ] {
        let message = Sandbox::new(policy_for(settings, &[])).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
    }
}
