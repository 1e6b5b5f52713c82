//! The little general optimisation that the OpenMP passes rely on. The rest is LLVM's.

mod copy;
mod fold;
mod forward;
mod inline;
mod split;
mod sweep;

pub use copy::Copier;
pub use inline::{inline_calls, op_count};
pub use split::split_slots;
pub use sweep::needed_values;

use crate::Options;
use ompcc_ir::{Function, Module, Region};
use ompcc_source::Symbol;

/// What folding may take as known.
pub struct Facts<'a> {
    pub options: &'a Options,
    pub module: &'a Module,
    /// The kernel environment, when the function is a kernel whose runtime calls are being inlined.
    pub environment: Option<Symbol>,
}

/// Folds constants and branches, reads slots that are written once, and drops what is dead.
/// Without optimisation or with `--check`, every access that the user wrote stays.
pub fn simplify(function: &mut Function, facts: &Facts) {
    let droppable = match (facts.options.optimize, facts.options.check) {
        (false, _) => sweep::Droppable::None,
        (true, true) => sweep::Droppable::OfTemporaries,
        (true, false) => sweep::Droppable::All,
    };
    loop {
        function.body.each_region_mut(&mut Region::tidy);
        let opened_more = forward::run(function, facts);
        sweep::run(function, droppable);
        if !opened_more {
            return;
        }
    }
}
