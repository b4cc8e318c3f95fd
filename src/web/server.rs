//! The HTTP server, on hyper and a single-threaded tokio runtime.
//!
//! It turns away what is not meant for us, and lets no slow or greedy client hold up another. Each
//! connection carries one request, which a `Site` answers on a blocking thread.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::cannot_start;
use super::http::{Reply, Request, Site};
use crate::diag::{Finding, Result};
use crate::guard::STACK_SIZE;

/// For a request's head, and as much again for its body.
const MAX_REQUEST_BYTES: usize = 16 << 10;
const READ_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a request may wait for news. Proxies and sleeping phones drop longer ones.
const LONG_POLL_TIMEOUT: Duration = Duration::from_secs(20);
/// A browser opens six connections to a host for all its tabs together, and needs some of them for
/// commands and pictures. So of one computer's requests that say `share=true`, only this many wait.
const MAX_SHARED_POLLS: usize = 3;
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(60);
/// Fewer than the files that any system lets a program open.
const MAX_CONNECTIONS: usize = 200;
const MAX_THREADS: usize = 32;
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(50);

pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    /// With no `port`, it takes `default`, or a free one if that is taken.
    pub fn listen(ip: IpAddr, port: Option<u16>, default: u16) -> Result<Server> {
        let bound = match port {
            Some(port) => Server::bind(ip, port),
            None => Server::bind(ip, default).or_else(|_| Server::bind(ip, 0)),
        };
        bound.map_err(|error| {
            let port = port.unwrap_or(default);
            Finding::invalid(format!("cannot listen on port {port} of {ip}: {error}"))
                .hint("choose another with --port, or a free one with --port 0")
                .into()
        })
    }

    fn bind(ip: IpAddr, port: u16) -> std::io::Result<Server> {
        let listener = TcpListener::bind((ip, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        Ok(Server { listener, address })
    }

    /// Answers in the background until the program ends.
    pub(super) fn serve(self, site: Arc<dyn Site>) -> Result<()> {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        builder
            .enable_all()
            .max_blocking_threads(MAX_THREADS)
            .thread_stack_size(STACK_SIZE);
        let runtime = builder.build().map_err(cannot_start)?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.listener) });
        let accepting = accept(listener.map_err(cannot_start)?, site);
        std::thread::Builder::new()
            .spawn(move || runtime.block_on(accepting))
            .map_err(cannot_start)?;
        Ok(())
    }
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<dyn Site>) {
    let mut open: VecDeque<JoinHandle<()>> = VecDeque::new();
    let mut poll_slots: HashMap<IpAddr, Arc<Semaphore>> = HashMap::new();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(ACCEPT_RETRY_DELAY).await;
            continue;
        };
        open.retain(|connection| !connection.is_finished());
        // The oldest gives way, so that stalled clients cannot lock out a new one. Our pages ask
        // again.
        if open.len() >= MAX_CONNECTIONS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        poll_slots.retain(|_, slots| Arc::strong_count(slots) > 1);
        let slots = poll_slots
            .entry(peer.ip())
            .or_insert_with(|| Arc::new(Semaphore::new(MAX_SHARED_POLLS)));
        let connection = serve_connection(stream, site.clone(), slots.clone());
        open.push_back(tokio::spawn(connection));
    }
}

async fn serve_connection(stream: TcpStream, site: Arc<dyn Site>, poll_slots: Arc<Semaphore>) {
    let Ok(local) = stream.set_nodelay(true).and_then(|()| stream.local_addr()) else {
        return;
    };
    let service = service_fn(move |request| {
        let site = site.clone();
        let poll_slots = poll_slots.clone();
        async move {
            let reply = answer(request, local.ip(), site, &poll_slots)
                .await
                .unwrap_or_else(Reply::bare);
            Ok::<_, Infallible>(reply.into_response())
        }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT)
        .max_buf_size(MAX_REQUEST_BYTES);
    http.keep_alive(false)
        .half_close(true)
        .title_case_headers(true);
    // A page that was closed no longer wants its answer.
    let _ = timeout(
        CONNECTION_TIMEOUT,
        http.serve_connection(TokioIo::new(stream), service),
    )
    .await;
}

async fn answer(
    request: hyper::Request<Incoming>,
    local: IpAddr,
    site: Arc<dyn Site>,
    poll_slots: &Semaphore,
) -> std::result::Result<Reply, StatusCode> {
    let (head, body) = request.into_parts();
    if !is_meant_for_us(&head.headers, local) {
        return Err(StatusCode::FORBIDDEN);
    }
    if ![Method::GET, Method::HEAD, Method::POST].contains(&head.method) {
        return Err(StatusCode::METHOD_NOT_ALLOWED);
    }
    if body.size_hint().lower() > MAX_REQUEST_BYTES as u64 {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    let body = timeout(
        READ_TIMEOUT,
        Limited::new(body, MAX_REQUEST_BYTES).collect(),
    )
    .await;
    let body = body
        .map_err(|_| StatusCode::REQUEST_TIMEOUT)?
        .map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?
        .to_bytes();
    let path = head.uri.path().into();
    let query = head.uri.query().unwrap_or_default().into();
    let request = Arc::new(Request {
        is_post: head.method == Method::POST,
        path,
        query,
        body,
    });

    let slot = request
        .parameter("share")
        .unwrap_or(false)
        .then(|| poll_slots.try_acquire());
    let patience = match slot {
        Some(Err(_)) => Duration::ZERO,
        _ => LONG_POLL_TIMEOUT,
    };
    long_poll(site, request, patience).await
}

/// Asks `site` again at each change, until it has a reply or the time is up.
async fn long_poll(
    site: Arc<dyn Site>,
    request: Arc<Request>,
    patience: Duration,
) -> std::result::Result<Reply, StatusCode> {
    // Subscribed to before the site is asked, so that no news falls between the two.
    let mut news = site.news();
    let deadline = Instant::now() + patience;
    loop {
        let site = site.clone();
        let request = request.clone();
        let reply = spawn_blocking(move || site.answer(&request)).await;
        if let Some(reply) = reply.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)? {
            return Ok(reply);
        }
        let news = news.as_mut().ok_or(StatusCode::NO_CONTENT)?;
        if !matches!(timeout_at(deadline, news.changed()).await, Ok(Ok(()))) {
            return Err(StatusCode::NO_CONTENT);
        }
    }
}

/// Guards against DNS rebinding and cross-site requests: another site could point a name of its
/// own at this computer, or have its page send us a request. The browser's headers would say so.
/// Any port passes, since a tunnel changes it.
fn is_meant_for_us(headers: &HeaderMap, local: IpAddr) -> bool {
    let header = |name: &str| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    let host = header("Host").unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    let is_our_name = ["127.0.0.1", "localhost", "[::1]"]
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
        || name.trim_matches(['[', ']']).parse() == Ok(local);
    let is_our_origin = |origin: &str| {
        origin
            .strip_prefix("http://")
            .is_some_and(|at| at.eq_ignore_ascii_case(host))
    };
    // Any site may link to us.
    let is_our_page = header("Sec-Fetch-Site")
        .is_none_or(|site| ["same-origin", "none"].contains(&site))
        || header("Sec-Fetch-Mode") == Some("navigate");
    is_our_name && header("Origin").is_none_or(is_our_origin) && is_our_page
}
