//! JSON-RPC messages, each after a `Content-Length` header.

use serde_json::{Value as Json, json};
use std::io::{self, BufRead, Read, Write};

/// Room for the largest puzzle file, with escapes.
const MOST_BYTES: u64 = 256 << 20;
const LONGEST_HEADER: u64 = 1_024;

pub enum Incoming {
    Request {
        id: Json,
        method: String,
        parameters: Json,
    },
    Notification {
        method: String,
        parameters: Json,
    },
    /// To a request of the server's.
    Response,
    Malformed(RpcError),
}

#[derive(Clone, Copy)]
pub enum RpcErrorCode {
    NotJson = -32700,
    InvalidRequest = -32600,
    UnknownMethod = -32601,
    InvalidParameters = -32602,
    NotInitialized = -32002,
    Failed = -32803,
}

pub struct RpcError {
    code: RpcErrorCode,
    message: String,
}

impl RpcError {
    pub fn new(code: RpcErrorCode, message: impl Into<String>) -> Self {
        RpcError { code, message: message.into() }
    }

    /// The request was in order, and the writer is told why it cannot be met.
    pub fn failed(message: String) -> Self {
        RpcError::new(RpcErrorCode::Failed, message)
    }
}

/// Gives nothing once the input has ended.
pub fn receive(input: &mut impl BufRead) -> Option<Incoming> {
    let length = content_length(input)?;
    let mut body = input.take(length);
    if length > MOST_BYTES {
        io::copy(&mut body, &mut io::sink()).ok()?;
        return Some(Incoming::Malformed(RpcError::new(
            RpcErrorCode::InvalidRequest,
            "the message is too long",
        )));
    }
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).ok().filter(|&read| read as u64 == length)?;
    let mut message = match serde_json::from_slice(&bytes) {
        Ok(Json::Object(message)) => message,
        Ok(_) => {
            return Some(Incoming::Malformed(RpcError::new(RpcErrorCode::InvalidRequest, "send an object")));
        }
        Err(error) => {
            return Some(Incoming::Malformed(RpcError::new(RpcErrorCode::NotJson, error.to_string())));
        }
    };
    let parameters = message.remove("params").unwrap_or_default();
    Some(match (message.remove("method"), message.remove("id")) {
        (Some(Json::String(method)), Some(id)) => Incoming::Request { id, method, parameters },
        (Some(Json::String(method)), None) => Incoming::Notification { method, parameters },
        _ => Incoming::Response,
    })
}

/// Reads up to the blank line after a length.
fn content_length(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if let Some(digits) = line.strip_prefix("content-length:") {
            length = digits.trim().parse().ok();
        } else if line.is_empty() && length.is_some() {
            return length;
        }
    }
}

/// Any thread may send. If the editor has gone, the end of the input will say so.
fn send(mut message: Json) {
    message["jsonrpc"] = "2.0".into();
    let (body, mut out) = (message.to_string(), io::stdout().lock());
    let _ = write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush());
}

pub fn reply(id: &Json, answer: Result<Json, RpcError>) {
    send(match answer {
        Ok(result) => json!({"id": id, "result": result}),
        Err(RpcError { code, message }) => {
            json!({"id": id, "error": {"code": code as i32, "message": message}})
        }
    });
}

pub fn notify(method: &str, parameters: &Json) {
    send(json!({"method": method, "params": parameters}));
}

/// The answer is not waited for.
pub fn request(id: &str, method: &str, parameters: &Json) {
    send(json!({"id": id, "method": method, "params": parameters}));
}
