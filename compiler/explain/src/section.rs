//! Gathers all the remarks on each construct, in source order.

use crate::outline::{Directive, Outline};
use crate::{teams, variables};
use ompcc_abi::manifest;
use ompcc_ir::{Function, Module};
use ompcc_offload::{KernelReport, Offloaded, Remark, Topic};
use ompcc_source::{Span, Symbol};

/// A device program at each stage, for one architecture.
pub struct Compiled<'a> {
    pub outline: &'a Outline,
    /// With its regions still nested.
    pub lowered: &'a Module,
    pub offloaded: &'a Offloaded,
    /// There is none for a file that cannot be linked alone.
    pub llvm_ir: Option<&'a str>,
    pub is_optimized: bool,
}

/// The story of one `target` construct or data directive.
pub struct Section {
    pub span: Span,
    /// Such as `target teams distribute`.
    pub directive: Symbol,
    pub function: Symbol,
    pub kernel: Option<Symbol>,
    /// By topic.
    pub remarks: Vec<Remark>,
}

pub(crate) struct Kernel<'a> {
    pub report: &'a KernelReport,
    pub manifest: &'a manifest::Kernel,
    pub lowered: &'a Function,
}

pub fn sections(compiled: &Compiled) -> Vec<Section> {
    let Offloaded { reports, manifest, .. } = compiled.offloaded;
    let kernels = reports.iter().zip(&manifest.kernels).filter_map(|(report, manifest)| {
        Some(Kernel { report, manifest, lowered: compiled.lowered.functions.get(&report.name)? })
    });
    let mut unclaimed: Vec<_> = kernels.filter_map(|kernel| kernel.section(compiled)).collect();
    let mut sections: Vec<_> =
        compiled.outline.directives.iter().map(|it| section_of(it, &mut unclaimed)).collect();
    sections.append(&mut unclaimed);
    sections.iter_mut().for_each(|section| section.remarks.sort_by_key(|remark| remark.topic));
    sections
}

/// One macro may put several kernels at one place; they are in the same order in both lists.
fn section_of(directive: &Directive, kernels: &mut Vec<Section>) -> Section {
    let Directive { span, words, function, is_kernel, ref remarks } = *directive;
    let mut section =
        Section { span, directive: words, function, kernel: None, remarks: remarks.clone() };
    if let Some(index) = kernels.iter().position(|kernel| is_kernel && kernel.span == span) {
        let Section { kernel, remarks, .. } = kernels.remove(index);
        section.kernel = kernel;
        section.remarks.extend(remarks);
    }
    section
}

impl Kernel<'_> {
    fn section(&self, compiled: &Compiled) -> Option<Section> {
        let clauses = self.lowered.kernel.as_ref()?;
        let mut remarks = self.report.remarks.clone();
        remarks.extend(teams::launch_shape(self));
        remarks.extend(variables::pinned(self));
        remarks.extend(variables::globals(self, compiled.lowered));
        remarks.extend(variables::private(self, compiled));
        Some(Section {
            span: self.report.span,
            directive: clauses.directive,
            function: clauses.function,
            kernel: Some(self.report.name),
            remarks,
        })
    }

    /// Whether the passes took the variable declared here off the stack, for other threads to reach.
    pub fn is_shared(&self, declaration: Span) -> bool {
        let mut remarks = self.report.remarks.iter();
        remarks.any(|it| it.topic == Topic::Storage && it.diagnostic.span == declaration)
    }
}
