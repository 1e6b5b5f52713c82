//! The steps after the front end: units go in, and code for each architecture comes out.

use super::Session;
use super::archs::program_archs;
use crate::cli::{DeviceFlags, Mechanism};
use crate::codes;
use crate::failure::{Failure, Result};
use crate::link::{Unit, bundle_object, link_units};
use crate::queries::{DeviceLibrary, library_defines};
use ompcc_abi::bundle::{self, Bundle, Image};
use ompcc_abi::{Arch, Vendor};
use ompcc_codegen::Output;
use ompcc_explain::Outline;
use ompcc_ir::Module;
use ompcc_offload::Offloaded;

const DEFAULT_REDUCTION_RECORDS: u32 = 1024;

/// The user's device code from every file, before it meets the runtime or any GPU.
pub struct DeviceProgram {
    pub module: Module,
    pub flags: DeviceFlags,
    pub outline: Outline,
    units: Vec<bundle::Unit>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Images {
    Complete,
    /// No code for real AMD GPUs, and no search for this machine's.
    ForSimulator,
}

impl Session<'_> {
    pub fn link(self, units: Vec<Unit>) -> Result<DeviceProgram> {
        let flags = self
            .build
            .device
            .completed_by(&units.iter().map(|unit| &unit.flags).collect::<Vec<_>>());
        let mut outline = Outline::default();
        units.iter().for_each(|unit| outline.append(&unit.outline));
        let modules = units.into_iter().map(|unit| unit.module).collect();
        let linked = self.unless_faulty(link_units(modules, &library_defines))?;
        let units = linked.renamed.into_iter().map(|renamed| bundle::Unit { renamed }).collect();
        Ok(DeviceProgram { module: linked.program, flags, outline, units })
    }

    pub fn offload(self, program: &DeviceProgram, arch: Arch) -> Result<Offloaded> {
        self.offload_with(program, arch, &DeviceLibrary::new(self.db, program.flags.fast_math))
    }

    /// Gives the remarks that were asked for on a file that is not being linked yet.
    pub fn remark_on(self, unit: Unit) -> Result<()> {
        if !self.wants_remarks() {
            return Ok(());
        }
        let program = self.link(vec![unit])?;
        let arch = program_archs(&program.flags, false)?.first().copied().unwrap_or(Arch::DEFAULT);
        let mut library = DeviceLibrary::new(self.db, program.flags.fast_math);
        library.trusts_other_files = true;
        self.report_remarks(&program, &self.offload_with(&program, arch, &library)?)
    }

    pub fn generate(
        self,
        program: &DeviceProgram,
        offloaded: &Offloaded,
        outputs: &[Output],
    ) -> Result<Vec<Vec<u8>>> {
        let options = ompcc_codegen::Options {
            arch: offloaded.manifest.arch,
            optimize: program.flags.level() > 0,
            lines: program.flags.lines || program.flags.check,
        };
        ompcc_codegen::generate(&offloaded.module, &options, outputs).map_err(|failure| {
            Failure::new(
                codes::GENERATION_FAILED,
                format!("cannot generate device code: {}", failure.message.trim()),
            )
        })
    }

    /// The object that holds a program's device code for each of its architectures.
    pub fn bundle(self, units: Vec<Unit>, images: Images) -> Result<Vec<u8>> {
        let ids: Vec<_> = units.iter().map(|unit| unit.id).collect();
        let mut program = self.link(units)?;
        // They cost nothing at run time, and let the simulator say where a fault is.
        program.flags.lines = true;
        let mut compiled = vec![];
        for arch in program_archs(&program.flags, images == Images::Complete)? {
            let offloaded = self.offload(&program, arch)?;
            if compiled.is_empty() {
                self.report_remarks(&program, &offloaded)?;
            }
            let [code, simulator_code] = self.image_codes(&program, &offloaded, images)?;
            compiled.push((offloaded.manifest, code, simulator_code));
        }
        let images = compiled.iter().map(|(manifest, code, simulator_code)| Image {
            manifest: manifest.clone(),
            code,
            simulator_code,
        });
        let bundle =
            Bundle { units: program.units, images: images.collect(), check: program.flags.check };
        Ok(bundle_object(&bundle, &ids))
    }

    /// The code for the GPU, and that for the simulator where it differs.
    fn image_codes(
        self,
        program: &DeviceProgram,
        offloaded: &Offloaded,
        images: Images,
    ) -> Result<[Vec<u8>; 2]> {
        let wanted = match (offloaded.manifest.arch.vendor(), images) {
            (Vendor::Nvidia, _) => [Some(Output::Assembly), None],
            (Vendor::Amd, Images::Complete) if !program.flags.check => {
                [Some(Output::CodeObject), Some(Output::SimulatorPtx)]
            }
            (Vendor::Amd, _) => [None, Some(Output::SimulatorPtx)],
        };
        let outputs: Vec<_> = wanted.into_iter().flatten().collect();
        let mut codes = self.generate(program, offloaded, &outputs)?.into_iter();
        Ok(wanted.map(|output| output.and_then(|_| codes.next()).unwrap_or_default()))
    }

    fn offload_with(
        self,
        program: &DeviceProgram,
        arch: Arch,
        library: &DeviceLibrary,
    ) -> Result<Offloaded> {
        let flags = &program.flags;
        let options = ompcc_offload::Options {
            arch,
            optimize: flags.level() > 0,
            force_generic_mode: flags.exec_mode == Some(Mechanism::Generic),
            force_generic_state_machine: flags.state_machine == Some(Mechanism::Generic),
            reduction_records: flags.reduction_records.unwrap_or(DEFAULT_REDUCTION_RECORDS),
            check: flags.check,
            trace: flags.trace,
        };
        self.unless_faulty(ompcc_offload::offload(program.module.clone(), library, &options))
    }
}
