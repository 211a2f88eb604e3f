//! Holds the top-level examples and benchmarks. The libraries are under `crates/`.
