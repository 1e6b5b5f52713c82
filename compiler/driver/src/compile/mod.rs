//! The pipeline, as steps that the commands put together. Each step reports its own diagnostics.
//!
//! ```text
//! source -> unit -> link -> offload -> generate -> bundle
//!             \-> split: the host's C
//! ```

mod archs;
mod device;
mod remarks;

pub use archs::{native_archs, one_arch};
pub use device::{DeviceProgram, Images};

use crate::cli::{Build, STANDARD_INPUT};
use crate::failure::{Failure, Result};
use crate::link::Unit;
use crate::queries::{self, Database, Source};
use crate::system::{HostCompiler, Permissions, write_output};
use ompcc_ir::Module;
use ompcc_source::Diagnostic;
use ompcc_syntax::Files;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Copy)]
pub struct Session<'db> {
    pub db: &'db Database,
    pub build: &'db Build,
}

/// The two halves of a source file.
pub struct Split {
    /// None if the file has nothing to do with a device.
    pub unit: Option<Unit>,
    /// Preprocessed C that calls the host runtime.
    pub host_code: String,
}

impl<'db> Session<'db> {
    pub fn source(self, path: &str, host: Option<&HostCompiler>) -> Result<Source<'db>> {
        Source::user(self.db, path, self.build, host)
    }

    /// The device code of a file that is compiled into `output`.
    pub fn unit(self, source: Source<'db>, output: &str) -> Result<Unit> {
        let fragment = queries::device_unit(self.db, source);
        self.report(&fragment.diagnostics)?;
        let path = source.path(self.db);
        let text = self.db.read(path).unwrap_or_default();
        let identity = [path.as_bytes(), output.as_bytes(), self.build.cc.macros.as_bytes(), &text];
        let mut unit = Unit::new(fragment.module, self.build.device.clone(), &identity);
        if self.wants_remarks() {
            unit.outline = queries::outline(self.db, source);
        }
        Ok(unit)
    }

    pub fn split(self, source: Source<'db>, output: &str, host: &HostCompiler) -> Result<Split> {
        let unit = self.unit(source, output)?;
        let preprocessed = queries::preprocessed(self.db, source);
        let variables = unit.module.globals.values().filter(|variable| variable.host_visible);
        let rewritten = ompcc_host::rewrite(&ompcc_host::Input {
            tokens: &preprocessed.tokens,
            unit: &queries::parsed(self.db, source).unit,
            file: queries::file_scope(self.db, source),
            functions: &queries::functions_with_directives(self.db, source),
            device_variables: &variables.map(|it| ompcc_lower::c_name(it.name)).collect::<Vec<_>>(),
            unit_id: unit.id,
            is_for_gcc: host.is_gcc(),
        });
        self.report(&rewritten.diagnostics)?;
        let is_needed = rewritten.uses_device || unit.module != Module::default();
        Ok(Split { unit: is_needed.then_some(unit), host_code: rewritten.text })
    }

    /// Shows the diagnostics, and fails if any is an error.
    pub fn report(self, diagnostics: &[Diagnostic]) -> Result<()> {
        self.build.report.diagnostics(diagnostics, self.db)
    }

    /// Shows the errors of a stage that gives either them or its result.
    pub fn unless_faulty<T>(self, outcome: Result<T, Vec<Diagnostic>>) -> Result<T> {
        outcome.map_err(|diagnostics| self.report(&diagnostics).err().unwrap_or(Failure::Quiet))
    }

    pub fn write(self, output: &str, bytes: &[u8], permissions: Permissions) -> Result<()> {
        let identity = |path: &str| {
            std::fs::metadata(path).ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()))
        };
        let existing = identity(output);
        if existing.is_some() && self.build.files.iter().any(|input| identity(input) == existing) {
            return Err(Failure::usage(format!("the output '{output}' is also an input")));
        }
        write_output(output, bytes, permissions)
    }
}

/// The name, in no folder, that `cc` gives to what it makes of `path`.
pub fn file_name(path: &str, extension: &str) -> String {
    let stem =
        Path::new(path).file_stem().filter(|_| path != STANDARD_INPUT).unwrap_or("-".as_ref());
    format!("{}.{extension}", stem.display())
}
