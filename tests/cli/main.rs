//! Tests of behaviour, through the binary. They are one program, so that they link once.

#![cfg(feature = "cli")]

mod acceptance;
mod batch;
mod browser;
mod classroom;
mod counts;
mod diagnostics;
mod docs;
mod engine;
mod import;
mod kinds;
mod language;
mod layers;
mod library;
mod links;
#[cfg(unix)]
mod lsp;
#[cfg(unix)]
mod manners;
mod publish;
mod setting;
mod stack;
mod support;
