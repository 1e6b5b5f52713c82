//! `-c` and `-S`: the host compiler's output for each file, with the device's IR inside.

use super::host_build::HostBuild;
use crate::compile::{Session, file_name};
use crate::failure::{Failure, Result};
use crate::system::{HostCompiler, Permissions, Scratch};

pub fn write(session: Session) -> Result<()> {
    let build = session.build;
    let (stop, extension) = if build.assembly_only { ("-S", "s") } else { ("-c", "o") };
    let files = build.files_to_compile()?;
    if files.len() > 1 && build.output.is_some() {
        return Err(Failure::usage(format!(
            "{stop} makes a file for each source, so -o cannot name them"
        )));
    }

    let (host, scratch) = (HostCompiler::find(build)?, Scratch::new()?);
    let mut host_build = HostBuild::new(session, &host, &scratch, true);
    let (mut made, mut last_steps) = (vec![], vec![]);
    for input in &files {
        let output = build.output.clone().unwrap_or_else(|| file_name(input.word(), extension));
        let (temporary, unit) = host_build.start(input, &output)?;
        if let Some(unit) = unit {
            session.remark_on(unit)?;
            last_steps
                .extend(host.remove_own_device_code(&temporary).filter(|_| !build.assembly_only));
        }
        made.push((temporary, output));
    }
    host_build.jobs.finish()?;
    last_steps.into_iter().try_for_each(|step| host_build.jobs.start(step, "tidy an object"))?;
    host_build.jobs.finish()?;
    made.retain(|_| !build.cc.syntax_only);
    made.iter().try_for_each(|(temporary, output)| {
        session.write(output, &scratch.read(temporary)?, Permissions::Data)
    })
}
