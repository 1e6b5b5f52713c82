//! Loop transformations (OpenMP 5.2 chapter 9): canonical loops go in, and plain loops that count
//! from zero come out, which an enclosing directive can take in turn.

use super::build::{self, arithmetic, number};
use super::canonical::{Canonical, Nest};
use super::codes::{self, BAD_CLAUSE_VALUE, LOOP_FORM};
use super::{Construct, Item, Private, Site, region};
use crate::check::{Checked, Checker};
use crate::hir::BinaryOperator::{Add, Divide, Multiply, Subtract};
use crate::hir::{Comparison, Expr, ExprKind, For, Node, Stmt, StmtKind};
use crate::types::Type;
use ompcc_syntax::ast::{ClauseKind, Directive, DirectiveKind};

/// The factor for `unroll` that gives none.
const DEFAULT_FACTOR: u64 = 4;
/// Copies that would hold more nodes than this in all stay a loop.
const MOST_UNROLLED_NODES: u64 = 20_000;

/// `for (counter = first; counter < end; counter++)`.
struct Range {
    counter: Item,
    first: Expr,
    end: Expr,
}

impl Checker<'_> {
    pub(super) fn transformation(&mut self, site: Site) -> Stmt {
        let Site { directive, body: Some(body) } = site else { return self.plain_body(site) };
        let stmt = self.structured_block(body, true);
        if region::is_marred(&stmt) {
            return stmt;
        }
        let transformed = match directive.leaves[0] {
            DirectiveKind::Tile => self.tile(directive, &stmt),
            DirectiveKind::Unroll => self.unroll(directive, &stmt),
            DirectiveKind::Reverse => self.reverse(directive, &stmt),
            _ => self.interchange(directive, &stmt),
        };
        self.recover(transformed).unwrap_or(stmt)
    }

    fn tile(&mut self, directive: &Directive, stmt: &Stmt) -> Checked<Stmt> {
        let Some(clause) = directive.clause(ClauseKind::Sizes) else { return Ok(stmt.clone()) };
        let sizes = clause.arguments.iter().map(|size| self.positive_value(size, clause));
        let sizes = sizes.collect::<Checked<Vec<_>>>()?;
        let nest = self.perfect_nest(directive, stmt, sizes.len())?;
        let (mut ranges, mut inner) = (vec![], vec![]);
        for (each, size) in nest.loops.iter().zip(sizes) {
            let tiles = self.tiles(each, &size);
            inner.push(self.within_tile(each, &tiles, &size));
            ranges.push(tiles);
        }
        let body = iteration(&nest, inner.iter().map(|range| range.counter.value()));
        ranges.extend(inner);
        Ok(finished(&nest, looped(ranges, body)))
    }

    fn unroll(&mut self, directive: &Directive, stmt: &Stmt) -> Checked<Stmt> {
        let nest = self.perfect_nest(directive, stmt, 1)?;
        let each = &nest.loops[0];
        if let Some(full) = directive.clause(ClauseKind::Full) {
            let unknown =
                || LOOP_FORM.at(full.span, "'unroll full' needs a loop of constant length");
            let count = each.trip_count.as_integer().ok_or_else(unknown)? as u64;
            let copy = |index| iteration(&nest, [number(index as i128, &each.trip_count)]);
            return Ok(
                copies(&nest, count, copy).map_or_else(|| stmt.clone(), |it| finished(&nest, it))
            );
        }
        let partial = directive.clause(ClauseKind::Partial);
        let factor = partial.and_then(|clause| self.count_of(clause)).unwrap_or(DEFAULT_FACTOR);
        let size = build::long(factor, directive.span);
        let tiles = self.tiles(each, &size);
        let within = self.within_tile(each, &tiles, &size);
        let guarded = |offset| {
            let index =
                arithmetic(Add, within.first.clone(), number(offset as i128, &within.first));
            let exists = Expr::compare(Comparison::Less, index.clone(), size_of_loop(each));
            build::if_then(exists, iteration(&nest, [index]), None)
        };
        let body = copies(&nest, factor, guarded).unwrap_or_else(|| {
            let body = iteration(&nest, [within.counter.value()]);
            looped(vec![within], body)
        });
        Ok(finished(&nest, looped(vec![tiles], body)))
    }

    fn reverse(&mut self, directive: &Directive, stmt: &Stmt) -> Checked<Stmt> {
        let nest = self.perfect_nest(directive, stmt, 1)?;
        let range = self.whole_range(&nest.loops[0]);
        let last = arithmetic(Subtract, range.end.clone(), number(1, &range.end));
        let body = iteration(&nest, [arithmetic(Subtract, last, range.counter.value())]);
        Ok(finished(&nest, looped(vec![range], body)))
    }

    fn interchange(&mut self, directive: &Directive, stmt: &Stmt) -> Checked<Stmt> {
        let order = self.permutation(directive)?;
        let nest = self.perfect_nest(directive, stmt, order.len())?;
        let mut ranges: Vec<_> =
            nest.loops.iter().map(|each| Some(self.whole_range(each))).collect();
        let body = iteration(&nest, ranges.iter().flatten().map(|range| range.counter.value()));
        let permuted = order.iter().filter_map(|position| ranges[*position as usize - 1].take());
        Ok(finished(&nest, looped(permuted.collect(), body)))
    }

    fn permutation(&mut self, directive: &Directive) -> Checked<Vec<u64>> {
        let Some(clause) = directive.clause(ClauseKind::Permutation) else { return Ok(vec![2, 1]) };
        let order = clause.arguments.iter().map(|it| self.positive_constant(it, clause));
        let order = order.collect::<Checked<Vec<_>>>()?;
        if (1..=order.len() as u64).all(|position| order.contains(&position)) {
            return Ok(order);
        }
        let message = format!("'permutation' has to list each number from 1 to {}", order.len());
        Err(BAD_CLAUSE_VALUE.at(clause.span, message).into())
    }

    fn perfect_nest(&mut self, directive: &Directive, stmt: &Stmt, depth: usize) -> Checked<Nest> {
        let nest = self.nest(directive, stmt, depth.max(1) as u64, 0)?;
        let Some(counter) = nest.inner_counters.first() else { return Ok(nest) };
        let what = format!(
            "'{}' on loops that are not rectangular and perfectly nested",
            directive.name()
        );
        Err(codes::unsupported(counter.span, what).into())
    }

    fn range(&mut self, name: &str, first: Expr, end: Expr) -> Range {
        Range { counter: self.synthetic_item(name, Type::SIZE, end.span), first, end }
    }

    fn whole_range(&mut self, each: &Canonical) -> Range {
        let end = size_of_loop(each);
        self.range("iteration", number(0, &end), end)
    }

    fn tiles(&mut self, each: &Canonical, size: &Expr) -> Range {
        let count = size_of_loop(each);
        let size = size.clone().converted(&count.ty);
        let padded = arithmetic(Add, count, arithmetic(Subtract, size.clone(), number(1, &size)));
        self.range("tile", number(0, &size), arithmetic(Divide, padded, size))
    }

    fn within_tile(&mut self, each: &Canonical, tiles: &Range, size: &Expr) -> Range {
        let count = size_of_loop(each);
        let size = size.clone().converted(&count.ty);
        let first = arithmetic(Multiply, tiles.counter.value(), size.clone());
        let full_end = arithmetic(Add, first.clone(), size);
        let is_full = Expr::compare(Comparison::Less, full_end.clone(), count.clone());
        self.range("iteration", first, Expr::conditional(is_full, full_end, count))
    }
}

fn size_of_loop(each: &Canonical) -> Expr {
    each.trip_count.clone().converted(&Type::SIZE)
}

/// The nest's body for the iteration with these numbers. It has its own counters and labels, and
/// `continue` goes to its end, so it can stand anywhere and more than once.
fn iteration(nest: &Nest, indices: impl IntoIterator<Item = Expr>) -> Stmt {
    let span = nest.body.span;
    let loops = nest.loops.iter().zip(indices);
    let counters =
        loops.map(|(each, index)| build::assign(each.counter.place(), each.value_at(index)));
    let condition = Expr::integer(0, Type::BOOL, span);
    let once =
        Stmt { kind: StmtKind::DoWhile { body: Box::new(nest.body.clone()), condition }, span };
    let privates = nest.loops.iter().map(|each| Private::of(each.counter.clone())).collect();
    Construct::Private(privates, build::prefixed(counters.collect(), once)).at(span)
}

fn copies(nest: &Nest, count: u64, copy: impl Fn(u64) -> Stmt) -> Option<Stmt> {
    let fits = build::size(Node::Stmt(&nest.body)).saturating_mul(count) <= MOST_UNROLLED_NODES;
    fits.then(|| build::block((0..count).map(copy).collect(), nest.body.span))
}

fn looped(ranges: Vec<Range>, body: Stmt) -> Stmt {
    ranges.into_iter().rev().fold(body, |body, Range { counter, first, end }| {
        let next = Box::new(arithmetic(Add, counter.value(), number(1, &end)));
        let step = ExprKind::Assign { place: Box::new(counter.place()), value: next };
        let header = For {
            init: vec![counter.declaration(Some(first))],
            condition: Some(Expr::compare(Comparison::Less, counter.value(), end)),
            step: Some(Expr::new(step, Type::SIZE, counter.span)),
            body,
        };
        Stmt { kind: StmtKind::For(Box::new(header)), span: counter.span }
    })
}

/// Leaves in each counter that outlives the loops what the original loops would.
fn finished(nest: &Nest, loops: Stmt) -> Stmt {
    let span = loops.span;
    let lasting = nest.loops.iter().filter(|each| !each.is_declared);
    let finals = lasting
        .map(|each| build::assign(each.counter.place(), each.value_at(each.trip_count.clone())));
    build::block(std::iter::once(loops).chain(finals).collect(), span)
}
