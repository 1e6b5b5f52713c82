//! The typed IR with nested OpenMP regions, its printer and its verifier.
