//! The facts behind `ompcc explain`, `-Rpass=`, `-Rpass-missed=` and `-Minfo`.

use super::{DeviceProgram, Session};
use crate::failure::Result;
use crate::report::RemarkKind;
use ompcc_codegen::Output;
use ompcc_explain::{Compiled, Section};
use ompcc_offload::{Offloaded, Remark};

impl DeviceProgram {
    pub fn compiled<'a>(
        &'a self,
        offloaded: &'a Offloaded,
        llvm_ir: Option<&'a str>,
    ) -> Compiled<'a> {
        let is_optimized = self.flags.level() > 0;
        Compiled { outline: &self.outline, lowered: &self.module, offloaded, llvm_ir, is_optimized }
    }
}

impl Session<'_> {
    pub(super) fn wants_remarks(self) -> bool {
        !self.build.report.remarks.is_empty()
    }

    pub fn sections(self, program: &DeviceProgram, offloaded: &Offloaded) -> Vec<Section> {
        // Only LLVM knows what stays on the stack. A file that is not linked yet may not get that far.
        let llvm_ir = self.generate(program, offloaded, &[Output::LlvmIr]).ok();
        let llvm_ir = llvm_ir.as_ref().and_then(|outputs| str::from_utf8(&outputs[0]).ok());
        ompcc_explain::sections(&program.compiled(offloaded, llvm_ir))
    }

    pub fn report_remarks(self, program: &DeviceProgram, offloaded: &Offloaded) -> Result<()> {
        if !self.wants_remarks() {
            return Ok(());
        }
        let is_wanted = |remark: &Remark| {
            let kind = if remark.missed { RemarkKind::Missed } else { RemarkKind::Done };
            self.build.report.remarks.contains(&kind)
        };
        let remarks = self.sections(program, offloaded).into_iter().flat_map(|it| it.remarks);
        self.report(&remarks.filter(is_wanted).map(|it| it.diagnostic).collect::<Vec<_>>())
    }
}
