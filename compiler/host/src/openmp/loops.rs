//! `tile`, `stripe`, `reverse` and `interchange`, carried out as plain loops.
//!
//! Every generated loop counts from zero to a bound that no other depends on, so that they can be
//! transformed again or collapsed. The program's own variables are set in the innermost body.

use crate::codes::UNTRANSFORMABLE_LOOP;
use crate::rewriter::Rewriter;
use ompcc_syntax::ast::{
    BinaryOp, ClauseKind, Directive, DirectiveKind, Expr, ExprKind, For, Initializer, Stmt,
    StmtKind, TokenRange, UnaryOp,
};

struct Nest<'a> {
    /// Outermost first.
    loops: Vec<Counter>,
    /// Declarations, and tests that `continue` past a partial tile.
    prologue: String,
    body: &'a Stmt,
}

#[derive(Clone)]
struct Counter {
    name: String,
    count: String,
}

impl<'a> Rewriter<'a> {
    pub(super) fn transformed_loops(&mut self, directive: &'a Directive, body: Option<&'a Stmt>) {
        let Some(nest) = body.and_then(|body| self.transform(directive, body)) else {
            let message = format!("'{}' needs a perfect nest of counted loops", directive.name());
            let note = "each must have the form 'for (i = first; i < bound; i += step)'";
            return self
                .diagnostics
                .push(UNTRANSFORMABLE_LOOP.at(directive.span, message).note(note));
        };
        for Counter { name, count } in &nest.loops {
            self.emit(
                directive.span,
                &format!("for (long {name} = 0; {name} < {count}; {name}++)"),
            );
        }
        self.emit(directive.span, &format!("{{ {}", nest.prologue));
        self.statement(nest.body);
        self.printer.text("}");
    }

    fn transform(&mut self, directive: &Directive, body: &'a Stmt) -> Option<Nest<'a>> {
        let arguments = |kind| directive.clause(kind).map(|clause| &clause.arguments[..]);
        match directive.leaves[0] {
            DirectiveKind::Reverse => {
                let mut nest = self.nest(body, 1)?;
                let reversed = self.fresh_name("counter");
                let Counter { name, count } = nest.loops[0].clone();
                nest.prologue.insert_str(0, &format!("long {name} = {count} - 1 - {reversed};"));
                nest.loops[0].name = reversed;
                Some(nest)
            }
            DirectiveKind::Interchange => {
                let order = match arguments(ClauseKind::Permutation) {
                    Some(positions) => positions.iter().map(position).collect::<Option<_>>()?,
                    None => vec![1, 0],
                };
                let mut nest = self.nest(body, order.len())?;
                let outer: Vec<_> = nest.loops.drain(..order.len()).collect();
                let permuted = order.iter().map(|index| outer.get(*index).cloned());
                nest.loops.splice(..0, permuted.collect::<Option<Vec<_>>>()?);
                Some(nest)
            }
            kind => self.tile(arguments(ClauseKind::Sizes)?, kind == DirectiveKind::Stripe, body),
        }
    }

    /// Splits each loop into one over tiles and one within a tile. Stripes put the latter outside.
    fn tile(&mut self, sizes: &[Expr], is_striped: bool, body: &'a Stmt) -> Option<Nest<'a>> {
        let mut nest = self.nest(body, sizes.len())?;
        let (mut across, mut within) = (Vec::new(), Vec::new());
        for (Counter { name, count }, size) in nest.loops.drain(..sizes.len()).zip(sizes) {
            let size = format!("(long){}", self.operand(size.tokens));
            let [tile, offset] = ["tile", "offset"].map(|role| self.fresh_name(role));
            let index = format!("long {name} = {tile} * {size} + {offset};");
            nest.prologue.insert_str(0, &format!("{index} if ({name} >= {count}) continue;"));
            across
                .push(Counter { name: tile, count: format!("(({count} + {size} - 1) / {size})") });
            within.push(Counter { name: offset, count: size });
        }
        let generated = if is_striped { [within, across] } else { [across, within] };
        nest.loops.splice(..0, generated.concat());
        Some(nest)
    }

    /// A nest of at least `depth` loops, written or generated.
    fn nest(&mut self, stmt: &'a Stmt, depth: usize) -> Option<Nest<'a>> {
        use DirectiveKind::*;
        let mut nest = match &stmt.kind {
            StmtKind::Block(stmts) if stmts.len() == 1 => return self.nest(&stmts[0], depth),
            StmtKind::For(it) => self.counted_loop(it)?,
            StmtKind::Directive { directive, body: Some(body) } => match directive.leaves[..] {
                [Tile | Stripe | Reverse | Interchange] => self.transform(directive, body)?,
                [Unroll | Nothing] => return self.nest(body, depth),
                _ => return None,
            },
            _ => return None,
        };
        if nest.loops.len() < depth {
            let inner = self.nest(nest.body, depth - nest.loops.len())?;
            nest.loops.extend(inner.loops);
            (nest.prologue, nest.body) = (nest.prologue + &inner.prologue, inner.body);
        }
        Some(nest)
    }

    fn counted_loop(&mut self, it: &'a For) -> Option<Nest<'a>> {
        let (variable, declaration, first) = self.loop_start(&it.init)?;
        let is_variable = |expr: &Expr| self.spell(expr.tokens) == variable;
        let step = self.loop_step(it.step.as_ref()?, &is_variable)?;
        let ExprKind::Binary(relation, left, right) = &it.condition.as_ref()?.kind else {
            return None;
        };
        let bound = self.operand(if is_variable(left) { right.tokens } else { left.tokens });
        let excess = match relation {
            BinaryOp::Less | BinaryOp::Greater | BinaryOp::NotEqual => {
                format!("({step} > 0 ? 1 : -1)")
            }
            BinaryOp::LessEqual | BinaryOp::GreaterEqual => "0".into(),
            _ => return None,
        };
        // Adding `0L` widens integers before they are subtracted, and leaves pointers alone.
        let distance = format!("(long)(({bound} + 0L) - ({first} + 0L))");
        let count = format!("(({distance} + {step} - {excess}) / {step})");
        let name = self.fresh_name("counter");
        let prologue = format!("{declaration} = {first} + {name} * {step};");
        Some(Nest { loops: vec![Counter { name, count }], prologue, body: &it.body })
    }

    /// The loop's variable, a declaration for it, and its first value.
    fn loop_start(&self, init: &Stmt) -> Option<(String, String, String)> {
        match &init.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Assign { op: None, target, value }, .. }) => {
                let variable = self.spell(target.tokens);
                let declaration = format!("__typeof__({variable}) {variable}");
                Some((variable, declaration, self.operand(value.tokens)))
            }
            StmtKind::Declaration(declaration) => {
                let [only] = &declaration.declarators[..] else { return None };
                let Some(Initializer::Expr(value)) = &only.initializer else { return None };
                let before_equals =
                    TokenRange { end: value.tokens.start - 1, ..declaration.tokens };
                let variable = only.declarator.name?.symbol.to_string();
                Some((variable, self.spell(before_equals), self.operand(value.tokens)))
            }
            _ => None,
        }
    }

    fn loop_step(&self, step: &Expr, is_variable: &dyn Fn(&Expr) -> bool) -> Option<String> {
        use UnaryOp::*;
        let (operator, amount) = match &step.kind {
            ExprKind::Unary(PreIncrement | PostIncrement, _) => return Some("1".into()),
            ExprKind::Unary(PreDecrement | PostDecrement, _) => return Some("(-1)".into()),
            ExprKind::Assign { op: Some(operator), value, .. } => (operator, value),
            ExprKind::Assign { op: None, value, .. } => match &value.kind {
                ExprKind::Binary(operator, left, right) if is_variable(left) => (operator, right),
                ExprKind::Binary(operator @ BinaryOp::Add, left, _) => (operator, left),
                _ => return None,
            },
            _ => return None,
        };
        let sign = match operator {
            BinaryOp::Add => "",
            BinaryOp::Subtract => "-",
            _ => return None,
        };
        Some(format!("({sign}(long){})", self.operand(amount.tokens)))
    }
}

/// An entry of `permutation`, counted from zero.
fn position(entry: &Expr) -> Option<usize> {
    let ExprKind::Integer(literal) = entry.kind else { return None };
    (literal.value as usize).checked_sub(1)
}
