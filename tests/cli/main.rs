//! Tests of behaviour, through the binary. They are one program, so that they link once.

mod acceptance;
mod batch;
mod browser;
mod diagnostics;
mod docs;
mod engine;
mod import;
mod kinds;
#[cfg(unix)]
mod manners;
mod setting;
mod stack;
mod support;
