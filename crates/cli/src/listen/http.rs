//! The one request that the extension sends, and the refusal of any that a web page could.
//!
//! A page can post to this machine too. But its browser then says where the request comes from, and sends JSON only
//! after a CORS preflight, which we refuse.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use orak_model::MIB;
use orak_model::text::snippet;

use crate::companion::LARGEST_MIB;

pub(super) const OK: &str = "200 OK";
pub(super) const BAD_REQUEST: &str = "400 Bad Request";
const FORBIDDEN: &str = "403 Forbidden";
const WRONG_METHOD: &str = "405 Method Not Allowed";
const NO_LENGTH: &str = "411 Length Required";
const TOO_LARGE: &str = "413 Content Too Large";
const WRONG_TYPE: &str = "415 Unsupported Media Type";
pub(super) const SERVER_ERROR: &str = "500 Internal Server Error";

const LARGEST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
/// For a whole request. The extension itself gives up after half a second.
const REQUEST_TIME: Duration = Duration::from_secs(3);
const DRAIN_TIME: Duration = Duration::from_millis(200);
const EXTENSION_ORIGINS: [&str; 3] = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
/// A page whose own name has been made to resolve to this machine sends that name.
const LOCAL_HOSTS: [&str; 2] = ["localhost", "127.0.0.1"];

pub(super) struct Refusal {
    pub(super) status: &'static str,
    pub(super) reason: String,
}

impl Refusal {
    pub(super) fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

/// Reads until a deadline, however slowly the bytes come.
struct Timed<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which ends the reading.
        self.stream.set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

/// `None` if nothing at all was sent.
pub(super) fn read_body(stream: &mut TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let mut reader = Timed { stream, deadline: Instant::now() + REQUEST_TIME };
    let cut_short = || Refusal::new(BAD_REQUEST, "it was cut short");
    let mut bytes = Vec::new();
    let mut block = [0; 8192];
    while bytes.len() < LARGEST_HEAD {
        match reader.read(&mut block) {
            Ok(size @ 1..) => bytes.extend(&block[..size]),
            _ if bytes.is_empty() => return Ok(None),
            _ => return Err(cut_short()),
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let parsed = request.parse(&bytes).map_err(|_| Refusal::new(BAD_REQUEST, "it is not HTTP"))?;
        if let httparse::Status::Complete(head_size) = parsed {
            let length = admitted_length(&request)?;
            let mut body = Vec::new();
            let _ = bytes[head_size..].chain(reader).take(length).read_to_end(&mut body);
            return if body.len() as u64 == length { Ok(Some(body)) } else { Err(cut_short()) };
        }
    }
    Err(Refusal::new(TOO_LARGE, "its headers are too large"))
}

/// The size of the body, if the head is one that the extension or a program on this machine sends.
fn admitted_length(request: &httparse::Request<'_, '_>) -> Result<u64, Refusal> {
    let values = |name: &str| -> Vec<String> {
        let named = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase()).collect()
    };
    let is_extension = |origin: &&String| EXTENSION_ORIGINS.iter().any(|start| origin.starts_with(start));
    if let Some(origin) = values("origin").iter().find(|origin| !is_extension(origin)) {
        return Err(Refusal::new(FORBIDDEN, format!("it comes from a web page, {}", snippet(origin, 100))));
    }
    if !matches!(&values("host")[..], [host] if LOCAL_HOSTS.contains(&before(host, ':'))) {
        return Err(Refusal::new(FORBIDDEN, "it is not addressed to localhost"));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new(WRONG_METHOD, "it is not a POST"));
    }
    if !matches!(&values("content-type")[..], [kind] if before(kind, ';') == "application/json") {
        return Err(Refusal::new(WRONG_TYPE, "its Content-Type is not application/json"));
    }
    let length: Option<u64> = match &values("content-length")[..] {
        [length] if values("transfer-encoding").is_empty() => length.parse().ok(),
        _ => None,
    };
    match length {
        Some(length) if length <= LARGEST_MIB * MIB => Ok(length),
        Some(_) => Err(Refusal::new(TOO_LARGE, format!("it is larger than {LARGEST_MIB} MiB"))),
        None => Err(Refusal::new(NO_LENGTH, "it does not state its length")),
    }
}

fn before(text: &str, separator: char) -> &str {
    text.split(separator).next().unwrap_or(text).trim()
}

/// The reply has no body, so that it tells a page nothing. A sender that has left needs none.
pub(super) fn reply(mut stream: TcpStream, status: &str) {
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(head.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
    // Closing with bytes unread would reset the connection, and could lose the reply.
    let _ = io::copy(&mut Timed { stream: &stream, deadline: Instant::now() + DRAIN_TIME }, &mut io::sink());
}
