//! A target region to a kernel, whose parameters are the region's captures.

use crate::context::Lowering;
use crate::types::{Shape, integer_type, shape};
use ompcc_ir::{self as ir, Clause, Linkage};
use ompcc_sema::openmp::{Capture, Kernel, LaunchClause, Offload, Passing};

impl Lowering<'_> {
    pub(crate) fn kernels(&mut self) {
        for (offload, body) in self.function.offloads() {
            let (Some(kernel), Some(body)) = (&offload.kernel, body) else { continue };
            self.define(self.kernel_header(offload, kernel), |lowering| {
                kernel.captures.iter().for_each(|capture| lowering.receive_capture(capture));
                lowering.statement(body);
            });
        }
    }

    fn kernel_header(&self, offload: &Offload, kernel: &Kernel) -> ir::Function {
        let mut function = ir::Function::new(kernel.name, Linkage::External, offload.span);
        function.kernel = Some(ir::Kernel {
            function: self.function.name,
            directive: offload.directive,
            num_teams: match kernel.teams_condition {
                Some(_) => Clause::Variable,
                None => least(kernel.num_teams.as_slice()),
            },
            thread_limit: least(&kernel.thread_limits),
            max_threads: None,
        });
        function
    }

    fn receive_capture(&mut self, Capture { item, passing, .. }: &Capture) {
        let address = match passing {
            Passing::Mapped
            | Passing::PrivateCopy
            | Passing::PointerCopy
            | Passing::DeviceAddress => self.builder.parameter(item.name, ir::Type::Pointer),
            Passing::Value | Passing::Pointer | Passing::Computed(_) => {
                let ty = match shape(&item.ty) {
                    Shape::Scalar(ty) => ty,
                    _ => integer_type(item.ty.fixed_size().expect("a parameter has a size")),
                };
                let value = self.builder.parameter(item.name, ty);
                let slot = self.builder.slot(Some(item.name), ty.size(), ty.size() as u32);
                self.builder.store(slot, value);
                slot
            }
        };
        self.bind(item.variable, address);
    }
}

fn least(clauses: &[LaunchClause]) -> Clause {
    // `None` is less than any constant.
    match clauses.iter().map(|clause| clause.constant).min() {
        None => Clause::Absent,
        Some(None) => Clause::Variable,
        Some(Some(value)) => Clause::Constant(value),
    }
}
