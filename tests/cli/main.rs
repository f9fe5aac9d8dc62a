//! Tests that drive the real `hunt` command, with real git and real toolchains.

mod support;
