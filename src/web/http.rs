//! Requests and replies, as the preview and the table see them.

use std::str::FromStr;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Response, StatusCode};
use tokio::sync::watch;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const IMAGE_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox";
const SVG: &str = "image/svg+xml";

/// Something to serve. None reads the disk for a request, so no address can name a file.
pub trait Site: Send + Sync + 'static {
    /// May take its time. `None` means that there is nothing new yet: it is asked again whenever `news` changes.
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
    pub fn parameter<T: FromStr>(&self, name: &str) -> Option<T> {
        self.query
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }
}

pub struct Reply {
    status: StatusCode,
    kind: &'static str,
    body: Bytes,
}

impl Reply {
    pub fn bare(status: StatusCode) -> Reply {
        let body = if status == StatusCode::NO_CONTENT {
            Bytes::new()
        } else {
            status.to_string().into()
        };
        Reply {
            status,
            kind: "text/plain",
            body,
        }
    }

    /// One of our pages' own files.
    pub fn file(name: &str, text: &'static str) -> Reply {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            _ => "text/html",
        };
        Reply {
            status: StatusCode::OK,
            kind,
            body: text.into(),
        }
    }

    pub fn json(text: String) -> Reply {
        Reply {
            status: StatusCode::OK,
            kind: "application/json",
            body: text.into(),
        }
    }

    /// The browser keeps it, so its address must always stand for the same picture.
    pub fn svg(text: String) -> Reply {
        Reply {
            status: StatusCode::OK,
            kind: SVG,
            body: text.into(),
        }
    }

    pub fn into_response(self) -> Response<Full<Bytes>> {
        let (policy, keep) = if self.kind == SVG {
            (IMAGE_POLICY, "private, max-age=600, immutable")
        } else {
            (POLICY, "no-store")
        };
        let mut response = Response::builder()
            .status(self.status)
            .header("Content-Type", format!("{}; charset=utf-8", self.kind))
            .header("Cache-Control", keep)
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
