//! The simulator as a stand-in for the CUDA driver library.
