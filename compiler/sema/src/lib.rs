//! Types, layout, constants, loop forms, data sharing and maps.
