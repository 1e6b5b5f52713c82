//! Finds the arithmetic that must not fuse into a multiply-add.
//!
//! Fusing moves a result by half a unit in the last place, which `floor` or a conversion to an
//! integer can turn into a whole step: `(int)(x * scale + offset)` would pick another bin than it
//! does on the host. So the operand of such a step is computed as written, and so is a variable in it.

use crate::context::Lowering;
use ompcc_ir::Latitude;
use ompcc_sema::hir::{Callee, Expr, ExprKind, Function, Node, Stmt, StmtKind, Uses, Variable};
use rustc_hash::FxHashSet;

/// Each also has a `float` version.
const STEP_FUNCTIONS: &str = "ceil floor fmod frexp ilogb llrint llround logb lrint lround modf \
    nearbyint remainder remquo rint round roundeven trunc";

/// The variables that the operand of some step uses.
pub(crate) fn stepped_variables(function: &Function) -> FxHashSet<Variable> {
    let mut uses = Uses::default();
    Node::Stmt(&function.body).walk(&mut |node| {
        if matches!(node, Node::Expr(expr) if is_step(expr)) {
            uses.add(node);
        }
    });
    uses.variables.into_keys().collect()
}

impl Lowering<'_> {
    /// Runs `lower`, which lowers `node`, with as much fusing as that allows.
    pub(crate) fn fusing<T>(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.options.floats != Latitude::Contract || !self.feeds_step(node) {
            return lower(self);
        }
        self.options.floats = Latitude::Exact;
        let result = lower(self);
        self.options.floats = Latitude::Contract;
        result
    }

    fn feeds_step(&self, node: Node) -> bool {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Declare(local, _), .. }) => {
                self.stepped_variables.contains(&Variable::Local(*local))
            }
            // A running sum stays fused, since that is where a loop spends its time.
            Node::Expr(Expr { kind: ExprKind::Assign { place, value }, .. })
                if let ExprKind::Variable(variable) = place.kind =>
            {
                self.stepped_variables.contains(&variable)
                    && !Uses::of_expr(value).variables.contains_key(&variable)
            }
            Node::Expr(expr) => is_step(expr),
            Node::Stmt(_) => false,
        }
    }
}

fn is_step(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Convert(operand) => {
            operand.ty.as_float().is_some() && expr.ty.is_integer() && !expr.ty.is_bool()
        }
        ExprKind::Call(call) if let Callee::Direct(name) = call.callee => {
            let mut suffixes =
                STEP_FUNCTIONS.split(' ').filter_map(|it| name.as_str().strip_prefix(it));
            suffixes.any(|suffix| matches!(suffix, "" | "f"))
        }
        _ => false,
    }
}
