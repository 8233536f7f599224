//! Tests of the built program, through its command line and the protocol.

mod claims;
mod client;
mod commands;
mod compilation;
mod configuration;
mod embedded;
mod features;
mod generated;
mod host;
mod layers;
mod manual;
mod proofs;
mod protocol;
mod refactoring;
mod samples;
mod sandbox;
mod saved_files;
mod sessions;
#[cfg(windows)]
mod windows;
mod workspace;
