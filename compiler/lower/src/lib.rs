//! Checked C to IR.
