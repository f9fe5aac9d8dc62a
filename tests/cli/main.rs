//! Tests that drive the real `hunt` command, with real git and real toolchains.

mod containers;
mod sandbox_contract;
mod support;
