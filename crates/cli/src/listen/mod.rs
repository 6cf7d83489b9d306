//! `orak listen`: receives problems from the browser extension Competitive Companion.

mod http;
mod saving;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result};
use clap::Args;
use orak_files::shown;
use orak_model::sync::locked;

use self::http::Refusal;
use crate::companion::Received;
use crate::output::{print, warn};
use crate::supervise::{INTERRUPTED, wait_for_signal};

/// The extension posts to all of these. Each is also some other tool's, so the first free one is taken.
const PORTS: [u16; 7] = [10043, 6174, 4244, 10042, 1327, 10045, 27121];
/// A browser may open a connection and send nothing, which must not hold up the others.
const THREADS: usize = 8;

#[derive(Args)]
pub(crate) struct ListenArguments {
    /// Where each problem gets a folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port on this machine [default: the first free one of the extension's own]
    #[arg(long)]
    port: Option<u16>,
}

pub(crate) fn listen(ListenArguments { dir, port }: ListenArguments) -> Result<u8> {
    let ports = port.as_ref().map_or(&PORTS[..], std::slice::from_ref);
    let addresses: Vec<SocketAddr> = ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    let listener = TcpListener::bind(&addresses[..]).with_context(|| match port {
        Some(port) => format!("cannot listen on port {port}"),
        None => {
            "cannot listen on any of the extension's ports; give --port, and add it in its options".into()
        }
    })?;
    std::fs::create_dir_all(&dir).with_context(|| format!("cannot write {}", shown(&dir)))?;
    let inbox = Arc::new(Mutex::new(Inbox { dir: dir.clone(), batch: String::new(), received: 0 }));
    wait_for_signal(|| {
        for _ in 0..THREADS {
            let listener = listener.try_clone()?;
            let inbox = inbox.clone();
            let serve = move || listener.incoming().flatten().for_each(|stream| answer(stream, &inbox));
            thread::Builder::new().spawn(serve).context("cannot start a thread")?;
        }
        greet(listener.local_addr()?, &dir)
    })?;
    // A problem that is being saved is saved whole, and no other is begun.
    std::mem::forget(locked(&inbox));
    Ok(INTERRUPTED)
}

fn greet(address: SocketAddr, dir: &Path) -> Result<()> {
    let text = format!(
        "Listening on {address}, and saving problems in {}\n\
         Press Competitive Companion's button on a problem's or a contest's page. Ctrl-C ends.",
        shown(dir)
    );
    print(|console| console.lines("", &text))
}

fn answer(mut stream: TcpStream, inbox: &Mutex<Inbox>) {
    let result = match http::read_body(&mut stream) {
        Ok(None) => return,
        Ok(Some(body)) => locked(inbox).take(&body),
        Err(refusal) => Err(refusal),
    };
    if let Err(refusal) = &result {
        warn(&[format!("refused a request: {}", refusal.reason)]);
    }
    http::reply(stream, result.err().map_or(http::OK, |refusal| refusal.status));
}

struct Inbox {
    dir: PathBuf,
    /// The contest that is coming in, and how many of its problems have come.
    batch: String,
    received: usize,
}

impl Inbox {
    fn take(&mut self, body: &[u8]) -> Result<(), Refusal> {
        let problem = Received::parse(body)
            .map_err(|error| Refusal::new(http::BAD_REQUEST, format!("it holds no problem: {error:#}")))?;
        let mut line = saving::save(&problem, &self.dir)
            .map_err(|error| Refusal::new(http::SERVER_ERROR, format!("{error:#}")))?;
        if let Some(batch) = problem.batch.filter(|batch| batch.size > 1) {
            self.received = if batch.id == self.batch { self.received + 1 } else { 1 };
            self.batch = batch.id;
            line = format!("[{}/{}] {line}", self.received, batch.size);
        }
        // The problem is saved, also if nobody reads this any more.
        let _ = print(|console| console.lines("", &line));
        Ok(())
    }
}
