//! Remarks and the teaching page.
