//! Writes results. A file is replaced in one step, so a failure leaves the old one as it was.

use super::interrupt::leftovers;
use crate::codes;
use crate::failure::{Failure, Result};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Before the umask.
#[derive(Clone, Copy)]
pub enum Permissions {
    Data = 0o666,
    Executable = 0o777,
}

/// The path `-` is standard output.
pub fn write_output(path: &str, bytes: &[u8], permissions: Permissions) -> Result<()> {
    if matches!(path, "-" | "/dev/stdout") {
        return print(bytes);
    }
    let path = Path::new(path);
    let written = match fs::metadata(path) {
        // Renaming over `/dev/null` or a pipe would destroy it.
        Ok(existing) if !existing.is_file() => fs::write(path, bytes),
        Ok(_) => path.canonicalize().and_then(|real| replace(&real, bytes, permissions)),
        Err(_) => replace(path, bytes, permissions),
    };
    written.map_err(|error| cannot_write(path, &error))
}

pub fn print(bytes: &[u8]) -> Result<()> {
    let mut output = io::stdout().lock();
    let written = output.write_all(bytes).and_then(|()| output.flush());
    written.map_err(|error| cannot_write(Path::new("standard output"), &error))
}

fn replace(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<()> {
    let _signals_wait = leftovers();
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .prefix(".ompcc-")
        .permissions(fs::Permissions::from_mode(permissions as u32))
        .tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    // An error that `tempfile` has wrapped would name the temporary file.
    let reason = match error.kind() {
        ErrorKind::BrokenPipe => return Failure::Quiet,
        ErrorKind::NotFound => "there is no such folder".into(),
        kind if error.raw_os_error().is_none() => kind.to_string(),
        _ => error.to_string(),
    };
    Failure::new(codes::UNWRITABLE_OUTPUT, format!("cannot write '{}': {reason}", path.display()))
}
