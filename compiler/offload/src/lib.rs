//! The passes that turn OpenMP regions into GPU kernels.
