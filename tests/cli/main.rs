//! Tests of behaviour, through the binary. They are one program, so that they link once.

mod batch;
mod diagnostics;
mod engine;
mod import;
mod kinds;
mod setting;
mod support;
