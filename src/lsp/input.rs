//! Reads the client's messages, and keeps malformed ones from the library, whose loop would end at the first.

use std::io::{BufRead, Cursor, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp_server::jsonrpc::{ErrorCode, Id, Request, Response};

use super::repair;
use crate::base::system::MAX_FILE_BYTES;

/// Stands in for a malformed message. Its handler answers with the error that its parameters describe.
pub const REFUSE_METHOD: &str = "shaderlens/refuse";

/// A file past its own limit must still arrive, to be refused by name.
const MAX_MESSAGE_BYTES: u64 = 8 * MAX_FILE_BYTES as u64;
const MAX_HEADER_BYTES: u64 = 1024;

pub struct Guarded {
    messages: UnboundedReceiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

/// The other end of a [`Guarded`].
pub struct Inlet(UnboundedSender<Vec<u8>>);

pub fn guarded() -> (Inlet, Guarded) {
    let (sender, messages) = unbounded_channel();
    (Inlet(sender), Guarded { messages, current: Cursor::default() })
}

impl Inlet {
    pub fn pass(&self, body: Vec<u8>) {
        let body = well_formed(body);
        _ = self.0.send([format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat());
    }
}

impl AsyncRead for Guarded {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(ready!(self.messages.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

/// `None` at the end of the input. Whatever stands before a `Content-Length` header is skipped.
pub fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut line, mut length) = (Vec::new(), None);
    let length: u64 = loop {
        line.clear();
        input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once("content-length:"), length) {
            (Some((_, value)), _) => length = value.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => break length,
            _ => {}
        }
    };
    let mut body = Vec::new();
    if length > MAX_MESSAGE_BYTES {
        std::io::copy(&mut input.take(length), &mut std::io::sink()).ok()?;
    } else {
        input.take(length).read_to_end(&mut body).ok()?;
    }
    Some(body)
}

fn refusal(id: &Id, code: ErrorCode, message: &str) -> Vec<u8> {
    let params = json!({ "code": code, "message": message });
    json!({ "jsonrpc": "2.0", "id": id, "method": REFUSE_METHOD, "params": params }).to_string().into_bytes()
}

/// `body` itself, unless the library would mishandle the request.
fn mended(request: Request, body: Vec<u8>) -> Vec<u8> {
    let (method, id, mut params) = request.into_parts();
    if let Some(id) = id.as_ref().filter(|_| method.starts_with("$/")) {
        return refusal(id, ErrorCode::MethodNotFound, "there is no such request");
    }
    let Some(inner) = &mut params else { return body };
    let capabilities = inner.get_mut("capabilities").filter(|_| method == "initialize");
    if !(capabilities.is_some_and(repair::capabilities) | repair::uris(inner)) {
        return body;
    }
    let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
    id.into_iter().for_each(|id| message["id"] = json!(id));
    message.to_string().into_bytes()
}

fn well_formed(mut body: Vec<u8>) -> Vec<u8> {
    #[derive(Deserialize)]
    struct Addressed {
        id: Id,
        #[serde(rename = "method")]
        _method: IgnoredAny,
    }
    repair::lone_surrogates(&mut body);
    let error = match serde_json::from_slice::<Request>(&body) {
        Ok(request) if str::from_utf8(&body).is_ok() => return mended(request, body),
        Ok(_) => None,
        Err(_) if serde_json::from_slice::<Response>(&body).is_ok() && str::from_utf8(&body).is_ok() => return body,
        Err(error) => Some(error),
    };
    let is_json = serde_json::from_slice::<serde_json::Value>(&body).is_ok();
    let code = if is_json { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
    let message: String = error.map_or_else(|| "the message is not UTF-8".into(), |error| error.to_string());
    let id = serde_json::from_slice::<Addressed>(&body).map_or(Id::Null, |addressed| addressed.id);
    refusal(&id, code, &message)
}
