//! Answers the browser. Nothing here reads the disk, so no address can name a file.

use std::borrow::Cow;
use std::io::Write;
use std::net::Ipv4Addr;
use std::sync::Arc;

use tiny_http::{Method, Request, Server};

use super::state::Shared;
use super::{STACK_SIZE, cannot_start};
use crate::diag::{Finding, Result};

const USUAL_PORT: u16 = 4263;
/// More than the six connections of a browser, so that slow pictures never hold up news of a save.
const THREADS: usize = 7;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const IMAGE_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox";
const SVG: &str = "image/svg+xml";

pub fn listen(port: Option<u16>) -> Result<Server> {
    let on = |port: u16| Server::http((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| on(USUAL_PORT).or_else(|_| on(0)), on).map_err(|error| {
        let message = format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT));
        Finding::invalid(message).hint("choose another with --port, or a free one with --port 0").into()
    })
}

pub fn answer_in_background(server: Server, shared: &Arc<Shared>) -> Result<()> {
    let server = Arc::new(server);
    (0..THREADS).try_for_each(|_| {
        let (server, shared) = (server.clone(), shared.clone());
        let serve = move || server.incoming_requests().for_each(|request| answer(&request, &shared).send(request));
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(serve).map(drop).map_err(cannot_start)
    })
}

struct Reply {
    status: &'static str,
    kind: &'static str,
    body: Cow<'static, str>,
}

fn answer(request: &Request, shared: &Shared) -> Reply {
    let found = |kind, body| Reply { status: "200 OK", kind, body };
    let bare = |status: &'static str| Reply { status, kind: "text/plain", body: status.into() };
    if !is_addressed_to_us(request) {
        return bare("403 Forbidden");
    } else if !matches!(request.method(), Method::Get | Method::Head) {
        return bare("405 Method Not Allowed");
    }
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    match path {
        "/" => found("text/html", include_str!("page/index.html").into()),
        "/preview.css" => found("text/css", include_str!("page/preview.css").into()),
        "/preview.js" => found("text/javascript", include_str!("page/preview.js").into()),
        "/state" => match shared.json_unless(query.strip_prefix("known=").and_then(|known| known.parse().ok())) {
            Some(json) => found("application/json", json.into()),
            None => Reply { body: "".into(), ..bare("204 No Content") },
        },
        _ => match path.strip_prefix("/image/").and_then(|name| shared.view()?.svg(name)) {
            Some(svg) => found(SVG, svg.into()),
            None => bare("404 Not Found"),
        },
    }
}

/// Another site could point a name of its own at 127.0.0.1 and read the game. The browser would send that name.
fn is_addressed_to_us(request: &Request) -> bool {
    let host =
        request.headers().iter().find(|header| header.field.equiv("Host")).map_or("", |header| header.value.as_str());
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|ours| name.eq_ignore_ascii_case(ours))
}

impl Reply {
    /// Written out here because tiny_http will not send `Connection: close`, and when several connections open at once
    /// it can leave one waiting until another closes.
    fn send(self, request: Request) {
        let Reply { status, kind, body } = self;
        let (policy, keep) =
            if kind == SVG { (IMAGE_POLICY, "private, max-age=600, immutable") } else { (POLICY, "no-store") };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nCache-Control: {keep}\r\n\
             Content-Security-Policy: {policy}\r\nCross-Origin-Resource-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\nAllow: GET, HEAD\r\nConnection: close\r\n\r\n",
            body.len()
        );
        let body = if *request.method() == Method::Head { "" } else { &body };
        let mut stream = request.into_writer();
        // A page that was closed no longer wants its answer.
        let _ = stream.write_all((head + body).as_bytes()).and_then(|()| stream.flush());
    }
}
