//! The PTX simulator and its checker.
