//! The offload flags of clang, gcc and nvc go in; our own spelling of them comes out.

use super::Target;
use crate::failure::{Failure, Result};
use ompcc_abi::{Arch, Vendor};

/// These switch on what is always on, or tune or locate parts that ompcc does not have.
#[rustfmt::skip]
const WITHOUT_EFFECT: &[&str] = &[
    "-fopenmp-version=", "-fopenmp-simd", "-fopenmp-extensions", "-fopenmp-offload-mandatory",
    "-fopenmp-cuda-", "-fopenmp-assume-", "-fopenmp-target-", "-Xopenmp-target",
    "-fopenmp-new-driver", "--offload-new-driver", "-foffload-lto", "-fgpu-rdc",
    "-munsafe-fp-atomics", "-Wno-unknown-cuda-version", "-Wno-openmp-",
    "--cuda-path=", "--rocm-path=", "--libomptarget-", "-lomptarget",
    "-fiopenmp", "-qopenmp", "-qsmp", "-qoffload",
];

#[derive(Default)]
pub struct OffloadFlags {
    respelled: Vec<String>,
    /// Named without an architecture, which another flag may still give.
    vendors: Vec<Vendor>,
    has_arch: [bool; 2],
    pub notes: Vec<String>,
}

impl OffloadFlags {
    /// Whether `argument` was an offload flag.
    pub fn take(&mut self, argument: &str) -> Result<bool> {
        let (flag, value) = argument.split_once('=').unwrap_or((argument, ""));
        match flag {
            "-fopenmp-targets" | "--offload-targets" => self.triples(value)?,
            "-foffload" | "-foffload-options" => self.gcc_offload(value)?,
            "-gpu" => self.nvc_options(value)?,
            "-mp" | "-fopenmp" => {}
            "-march" | "--cuda-gpu-arch" | "-qtgtarch" if is_gpu(value) => {
                self.inherited_arch(value)
            }
            "--offload-arch" if argument != flag => {
                value.split(',').for_each(|name| self.arch(name));
            }
            "-fopenmp-cuda-teams-reduction-recs-num" => self.respell("--reduction-records", value),
            "-Rpass" | "-Rpass-analysis" => self.respell("--remarks", "done"),
            "-Rpass-missed" => self.respell("--remarks", "missed"),
            "-Minfo" => self.respell("--remarks", "done,missed"),
            "-fopenmp-force-usm" | "-fno-openmp" | "-fopenacc" | "-acc" => {
                return Err(unsupported(argument));
            }
            _ => return Ok(WITHOUT_EFFECT.iter().any(|prefix| argument.starts_with(prefix))),
        }
        Ok(true)
    }

    pub fn finish(&mut self) -> Vec<String> {
        for vendor in std::mem::take(&mut self.vendors) {
            let unnamed = Arch::all()
                .filter(|arch| arch.vendor() == vendor && !self.has_arch[vendor as usize]);
            // The oldest PTX runs on every later GPU, but an AMD code object on one alone.
            let count = if vendor == Vendor::Nvidia { 1 } else { usize::MAX };
            unnamed.take(count).collect::<Vec<_>>().iter().for_each(|arch| self.arch(arch.name()));
        }
        std::mem::take(&mut self.respelled)
    }

    fn triples(&mut self, triples: &str) -> Result<()> {
        for triple in triples.split(',') {
            self.vendors.push(match triple.split('-').next() {
                Some("nvptx" | "nvptx64") => Vendor::Nvidia,
                Some("amdgcn") => Vendor::Amd,
                _ => {
                    return Err(Failure::usage(format!(
                        "cannot offload to '{triple}'; the targets are nvptx64 and amdgcn"
                    )));
                }
            });
        }
        Ok(())
    }

    /// `TARGETS`, `OPTIONS` or `TARGETS=OPTIONS`. Of the options, only the architecture matters.
    fn gcc_offload(&mut self, value: &str) -> Result<()> {
        let (targets, options) = if value.starts_with('-') {
            ("default", value)
        } else {
            value.split_once('=').unwrap_or((value, ""))
        };
        let values =
            options.split_whitespace().filter_map(|option| Some(option.split_once('=')?.1));
        values.filter(|name| is_gpu(name)).for_each(|name| self.inherited_arch(name));
        match targets {
            "default" => {}
            "disable" => self.arch("none"),
            _ => self.triples(targets)?,
        }
        Ok(())
    }

    fn nvc_options(&mut self, options: &str) -> Result<()> {
        for option in options.split(',') {
            match option {
                "managed" | "unified" | "mem:managed" | "mem:unified" => {
                    return Err(unsupported(&format!("-gpu={option}")));
                }
                "ccall" | "ccall-major" => self.vendors.push(Vendor::Nvidia),
                "lineinfo" | "debug" => self.respelled.push("--lines".into()),
                "ccnative" => self.arch("native"),
                _ if option.starts_with("cc") => {
                    self.inherited_arch(&option.replacen("cc", "sm_", 1))
                }
                _ if is_gpu(option) => self.inherited_arch(option),
                _ => {}
            }
        }
        Ok(())
    }

    /// Old Makefiles name GPUs that are long gone, and should still build.
    fn inherited_arch(&mut self, name: &str) {
        if name.parse::<Target>().is_ok() {
            self.arch(name);
        } else {
            self.notes.push(format!(
                "ignoring '{name}', which ompcc cannot compile for; --offload-arch names others"
            ));
        }
    }

    fn arch(&mut self, name: &str) {
        self.has_arch[Vendor::Nvidia as usize] |= !name.starts_with("gfx");
        self.has_arch[Vendor::Amd as usize] |= !name.starts_with("sm_");
        self.respell("--offload-arch", name);
    }

    fn respell(&mut self, option: &str, value: &str) {
        self.respelled.push(format!("{option}={value}"));
    }
}

pub fn unsupported(flag: &str) -> Failure {
    let reason = match flag {
        "-fno-openmp" | "-fopenacc" | "-acc" => "ompcc always compiles OpenMP, and nothing else",
        _ if flag.starts_with("-gpu=") || flag.ends_with("usm") => {
            "write '#pragma omp requires unified_shared_memory' instead"
        }
        _ => "the host and the device must agree on the usual 64-bit types and constants",
    };
    Failure::usage(format!("'{flag}' is not supported: {reason}"))
}

fn is_gpu(name: &str) -> bool {
    name.starts_with("sm_") || name.starts_with("gfx")
}
