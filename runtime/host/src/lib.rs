//! Data mapping, launches and GPU drivers.
