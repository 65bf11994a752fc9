//! A server on loopback that answers with any bytes, and keeps what it was sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Debug)]
pub struct Received {
    /// The method, a space and the path.
    pub line: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Received {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    fn read(stream: &mut impl Read) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let line = head.next().ok_or(io::ErrorKind::UnexpectedEof)?.replace(" HTTP/1.1", "");
        let headers = head.filter_map(|line| line.split_once(": ").map(|(name, value)| (name.into(), value.into())));
        let mut received = Self { line, headers: headers.collect(), body: Vec::new() };
        received.body = vec![0; received.header("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut received.body).map(|()| received)
    }
}

pub struct Server {
    pub url: String,
    pub port: u16,
    connections: Arc<AtomicUsize>,
    received: Arc<Mutex<Vec<Received>>>,
}

pub fn reply(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let body = body.as_ref();
    [format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// `/STATUS?LOCATION` redirects, and any other path is answered with the request's line.
fn usual(request: &Received, stream: &mut dyn Write) -> io::Result<()> {
    let redirect = || {
        let (status, location) = request.line.split_once(" /")?.1.split_once('?')?;
        Some(reply(status.parse().ok()?, &format!("location: {location}\r\n"), "moved"))
    };
    stream.write_all(&redirect().unwrap_or_else(|| reply(200, "", &request.line)))
}

impl Server {
    pub fn usual() -> Self {
        Self::start(None, usual)
    }

    pub fn secure(tls: ServerConfig) -> Self {
        Self::start(Some(Arc::new(tls)), usual)
    }

    pub fn answering(answer: impl Fn(&Received) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::start(None, move |request, stream| stream.write_all(&answer(request)))
    }

    pub fn start(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&Received, &mut dyn Write) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let url = format!("{}://127.0.0.1:{port}", if tls.is_some() { "https" } else { "http" });
        let server = Self { url, port, connections: Arc::default(), received: Arc::default() };
        let (connections, received, answer) = (server.connections.clone(), server.received.clone(), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                connections.fetch_add(1, SeqCst);
                let (received, answer, tls) = (received.clone(), answer.clone(), tls.clone());
                thread::spawn(move || {
                    let mut stream: Box<dyn Stream> = match tls {
                        Some(tls) => Box::new(StreamOwned::new(ServerConnection::new(tls).unwrap(), stream)),
                        None => Box::new(stream),
                    };
                    let request = Received::read(&mut stream)?;
                    received.lock().unwrap().push(request.clone());
                    answer(&request, &mut stream)?;
                    stream.flush()
                });
            }
        });
        server
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    pub fn connections(&self) -> usize {
        self.connections.load(SeqCst)
    }

    /// The requests since this was last asked.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }

    pub fn lines(&self) -> Vec<String> {
        self.take().into_iter().map(|request| request.line).collect()
    }
}

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}
