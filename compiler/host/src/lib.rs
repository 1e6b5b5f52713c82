//! Target constructs to C that calls the host runtime.
