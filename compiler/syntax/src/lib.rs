//! The C preprocessor and parser, with OpenMP directives.
