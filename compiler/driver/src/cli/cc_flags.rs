//! What the flags in `cc`'s style have asked for.

#[derive(Clone, Debug, Default)]
pub struct CcFlags {
    /// For every run of the host compiler.
    pub host: Vec<String>,
    /// For the link alone, each with the number of files before it, since order matters there.
    pub link: Vec<(usize, String)>,
    /// Each `-x`, with the number of files before it.
    pub languages: Vec<(usize, String)>,
    pub quote_folders: Vec<String>,
    pub include_folders: Vec<String>,
    pub system_folders: Vec<String>,
    pub last_folders: Vec<String>,
    pub no_standard_folders: bool,
    /// `-D` and `-U`, as directives.
    pub macros: String,
    pub forced_includes: Vec<String>,
    /// The flags behind the fields above, for assembly, which the host compiler preprocesses.
    pub preprocessing: Vec<String>,
    pub no_line_markers: bool,
    /// `-dM`.
    pub lists_macros: bool,
    pub syntax_only: bool,
    pub dependencies: Dependencies,
    /// `-ffp-contract=off`.
    pub no_contraction: bool,
    /// `-fwrapv`.
    pub wrapping: bool,
    pub questions: Vec<String>,
    /// What the user should hear about these flags, though the build goes on.
    pub notes: Vec<String>,
}

/// The `-M` family.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub instead_of_output: bool,
    pub beside_output: bool,
    pub omit_system: bool,
    pub phony_targets: bool,
    pub file: Option<String>,
    /// Each with whether it is still to be quoted for make.
    pub targets: Vec<(String, bool)>,
}
