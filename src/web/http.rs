//! Requests and replies, as the preview and the table see them.

use std::str::FromStr;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Response, StatusCode};
use tokio::sync::watch;

/// Content security policies. A page loads only our own files, and a picture runs no script.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";
const IMAGE_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
    frame-ancestors 'none'; sandbox";
const SVG: &str = "image/svg+xml";

/// Something to serve. None reads the disk for a request, so no address can name a file.
pub trait Site: Send + Sync + 'static {
    /// May take its time. `None` means that there is nothing new yet: it is asked again whenever
    /// `news` changes.
    fn answer(&self, request: &Request) -> Option<Reply>;

    fn news(&self) -> Option<watch::Receiver<()>> {
        None
    }
}

pub struct Request {
    /// A POST, rather than a GET or a HEAD.
    pub is_post: bool,
    pub path: String,
    pub query: String,
    pub body: Bytes,
}

impl Request {
    /// A value of the query string.
    pub fn parameter<T: FromStr>(&self, name: &str) -> Option<T> {
        self.query
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }
}

pub struct Reply {
    status: StatusCode,
    content_type: &'static str,
    body: Bytes,
}

impl Reply {
    /// A status, with only its own name for a body. The two that a mistyped address leads to get a
    /// page that says what to do.
    pub fn bare(status: StatusCode) -> Reply {
        match status {
            StatusCode::FORBIDDEN => return Reply::page(status, include_str!("wrong_host.html")),
            StatusCode::NOT_FOUND => return Reply::page(status, include_str!("not_found.html")),
            _ => {}
        }
        let body = if status == StatusCode::NO_CONTENT {
            Bytes::new()
        } else {
            status.to_string().into()
        };
        Reply {
            status,
            content_type: "text/plain",
            body,
        }
    }

    pub fn page(status: StatusCode, html: &'static str) -> Reply {
        Reply {
            status,
            content_type: "text/html",
            body: html.into(),
        }
    }

    /// One of our pages' own files.
    pub fn file(name: &str, text: &'static str) -> Reply {
        let content_type = match name.rsplit('.').next() {
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            _ => "text/html",
        };
        Reply {
            status: StatusCode::OK,
            content_type,
            body: text.into(),
        }
    }

    pub fn json(text: String) -> Reply {
        Reply {
            status: StatusCode::OK,
            content_type: "application/json",
            body: text.into(),
        }
    }

    /// The browser keeps it, so its address must always stand for the same picture.
    pub fn svg(text: String) -> Reply {
        Reply {
            status: StatusCode::OK,
            content_type: SVG,
            body: text.into(),
        }
    }

    pub fn into_response(self) -> Response<Full<Bytes>> {
        let (policy, cache_control) = if self.content_type == SVG {
            (IMAGE_POLICY, "private, max-age=600, immutable")
        } else {
            (PAGE_POLICY, "no-store")
        };
        let mut response = Response::builder()
            .status(self.status)
            .header(
                "Content-Type",
                format!("{}; charset=utf-8", self.content_type),
            )
            .header("Cache-Control", cache_control)
            .header("Content-Security-Policy", policy)
            .header("Cross-Origin-Resource-Policy", "same-origin")
            .header("Referrer-Policy", "same-origin")
            .header("X-Content-Type-Options", "nosniff");
        if self.status == StatusCode::METHOD_NOT_ALLOWED {
            response = response.header("Allow", "GET, HEAD");
        }
        response
            .body(Full::new(self.body))
            .expect("the headers are valid")
    }
}
