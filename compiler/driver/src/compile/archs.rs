//! Which GPUs to compile for.

use crate::cli::{DeviceFlags, Target};
use crate::codes;
use crate::failure::{Failure, Result};
use indexmap::IndexSet;
use ompcc_abi::{Arch, Vendor};

/// For an output that holds one architecture, and that only `vendor` may be able to use.
pub fn one_arch(flags: &DeviceFlags, vendor: Option<Vendor>) -> Result<Arch> {
    let amd_hint = "as with --offload-arch=gfx942";
    let arch = match stated_archs(flags)?[..] {
        [] => Arch::DEFAULT,
        [arch] => arch,
        _ => {
            return Err(Failure::usage(
                "this output holds one architecture; only a program can hold several",
            ));
        }
    };
    match vendor.filter(|vendor| *vendor != arch.vendor()) {
        None => Ok(arch),
        Some(Vendor::Amd) => {
            Err(Failure::usage(format!("a code object is for an AMD GPU; name one, {amd_hint}")))
        }
        Some(Vendor::Nvidia) => Err(Failure::usage(format!(
            "PTX is for NVIDIA GPUs; for {arch}, write a .s or .hsaco file"
        ))),
    }
}

/// `wants_native` adds this machine's GPUs to the default.
pub fn program_archs(flags: &DeviceFlags, wants_native: bool) -> Result<Vec<Arch>> {
    if !flags.targets.is_empty() {
        return stated_archs(flags);
    }
    let native = if wants_native { native_archs() } else { vec![] };
    Ok([Arch::DEFAULT].into_iter().chain(native).collect::<IndexSet<_>>().into_iter().collect())
}

/// For an NVIDIA GPU that we do not know, the latest architecture before it will do.
pub fn native_archs() -> Vec<Arch> {
    let nearest = |name: String| {
        let capability: Option<u32> =
            name.strip_prefix("sm_").and_then(|number| number.parse().ok());
        let is_older =
            |arch: &Arch| arch.compute_capability().is_some_and(|ours| Some(ours) <= capability);
        name.parse().ok().or_else(|| Arch::all().filter(is_older).last())
    };
    ompcc_provider::native_architectures().into_iter().filter_map(nearest).collect()
}

fn stated_archs(flags: &DeviceFlags) -> Result<Vec<Arch>> {
    let mut archs = IndexSet::new();
    for target in &flags.targets {
        match target {
            Target::Arch(arch) => archs.extend([*arch]),
            Target::Native => archs
                .extend(Some(native_archs()).filter(|found| !found.is_empty()).ok_or_else(no_gpu)?),
            Target::None => {}
        }
    }
    Ok(archs.into_iter().collect())
}

fn no_gpu() -> Failure {
    Failure::with_help(
        codes::NO_SUCH_GPU,
        "--offload-arch=native found no GPU that ompcc can compile for",
        "'ompcc devices' says why; or name an architecture, such as sm_90",
    )
}
