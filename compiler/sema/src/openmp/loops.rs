//! The innermost construct of a loop directive or of `sections`: one [`Loop`] for all its leaves.

use super::build::{self, arithmetic};
use super::canonical::{self, Canonical, Nest};
use super::plan::Iteration;
use super::sharing::{Listed, Sharing, is_assigned_first, may_change};
use super::{Construct, Dimension, Item, Loop, Private, Schedule, ScheduleKind, codes};
use crate::check::{Checked, Checker};
use crate::hir::BinaryOperator::{Add, Multiply};
use crate::hir::{Comparison, Expr, Node, Stmt, StmtKind, Uses};
use crate::types::Type;
use ompcc_syntax::ast::{self, ClauseKind, Directive, DirectiveKind, Keyword, ModifierKind};

impl Checker<'_> {
    pub(super) fn loop_core(
        &mut self,
        sharing: &Sharing,
        stmt: &Stmt,
        leaves: &mut Vec<DirectiveKind>,
    ) -> Checked<Stmt> {
        let directive = sharing.directive;
        let mut count = |kind| directive.clause(kind).and_then(|clause| self.count_of(clause));
        let depth = count(ClauseKind::Collapse).unwrap_or(1);
        let extra = count(ClauseKind::Ordered).map_or(0, |ordered| ordered.saturating_sub(depth));
        let mut nest = self.nest(directive, stmt, depth, extra)?;
        self.refuse_enumerations(&nest)?;
        self.separate_phases(sharing, &mut nest.body)?;
        let is_ragged =
            (nest.loops.len() as u64) < depth && !self.observes_numbering(sharing, &nest);
        let before = is_ragged.then(|| self.square_off(&mut nest)).flatten();
        Ok(build::prefixed(before.unwrap_or_default(), self.shared_loop(sharing, nest, leaves)?))
    }

    /// `sections` is a loop with one iteration for each section.
    pub(super) fn sections_core(
        &mut self,
        sharing: &Sharing,
        sections: Vec<Stmt>,
        leaves: &mut Vec<DirectiveKind>,
    ) -> Checked<Stmt> {
        let span = sharing.directive.span;
        let counter = self.synthetic_item("section", Type::UNSIGNED, span);
        let number = |value: usize| Expr::integer(value as i128, Type::UNSIGNED, span);
        let trip_count = number(sections.len());
        let guarded = sections.into_iter().enumerate().map(|(index, section)| {
            build::if_then(
                Expr::compare(Comparison::Equal, counter.value(), number(index)),
                section,
                None,
            )
        });
        let body = build::block(guarded.collect(), span);
        let each = Canonical::counting(counter, trip_count);
        self.shared_loop(sharing, Nest { loops: vec![each], body, inner_counters: vec![] }, leaves)
    }

    fn shared_loop(
        &mut self,
        sharing: &Sharing,
        nest: Nest,
        leaves: &mut Vec<DirectiveKind>,
    ) -> Checked<Stmt> {
        let directive = sharing.directive;
        let bounds = nest.loops.iter().map(|each| Node::Expr(&each.trip_count));
        let uses = Uses::of(bounds.chain([Node::Stmt(&nest.body)]));
        let mut privates = self.loop_privates(sharing, &nest, &uses);
        self.check_task_count(directive, &privates, &nest.body, &uses)?;
        self.warn_of_shared_sums(sharing, &nest.body, &uses, &privates);
        let iteration = Iteration { body: &nest.body, uses: &uses, privates: &privates };
        *leaves = self.plan(sharing, &iteration);
        let is_simd = directive.has_leaf(DirectiveKind::Simd)
            && [ClauseKind::Safelen, ClauseKind::If]
                .iter()
                .all(|it| directive.clause(*it).is_none())
            && !self.writes_shared_scalar(sharing, &iteration);
        let is_ordered =
            share_last_values(sharing, &nest, &mut privates) || runs_in_order(directive);
        let has = |leaf| leaves.contains(&leaf);
        let is_threaded = has(DirectiveKind::For) || has(DirectiveKind::Sections);
        let is_distributed = has(DirectiveKind::Distribute);
        let mut result = Loop {
            dimensions: vec![],
            teams: is_distributed.then(|| self.schedule(directive, ClauseKind::DistSchedule)),
            threads: is_threaded.then(|| self.schedule(directive, ClauseKind::Schedule)),
            is_ordered: is_ordered && (is_threaded || is_distributed),
            is_simd: is_simd && !is_ordered,
            privates,
            body: nest.body,
            epilogue: vec![],
        };
        if let Some(teams) = result.teams.as_mut().filter(|_| is_ordered) {
            // Teams cannot wait for each other, so the first one takes every iteration.
            let chunk = build::long(i64::MAX as u64, directive.span);
            *teams = Schedule { kind: ScheduleKind::Static, chunk: Some(chunk) };
        }
        let before = self.set_counters(sharing, nest.loops, &mut result)?;
        Ok(build::prefixed(before, Construct::Loop(result).at(directive.span)))
    }

    fn loop_privates(&mut self, sharing: &Sharing, nest: &Nest, uses: &Uses) -> Vec<Private> {
        let counters: Vec<Item> = nest.counters().cloned().collect();
        let mut privates = self.privates(sharing, uses, &counters);
        let declared_outside = counters
            .into_iter()
            .filter(|it| it.local().is_none_or(|id| !uses.declared.contains(&id)));
        let counters = declared_outside.map(|item| {
            let is_declared = nest.loops.iter().any(|it| it.is_declared && it.counter == item);
            Private {
                is_last: !is_declared && self.keeps_counter(sharing, &item),
                ..Private::of(item)
            }
        });
        let optional =
            [self.temporaries(sharing, &nest.body, uses), self.inner_counters(sharing, uses)];
        for private in counters.chain(optional.concat()) {
            if privates.iter().all(|known| known.item.variable != private.item.variable) {
                privates.push(private);
            }
        }
        privates
    }

    /// The counters of `simd` and `loop` are lastprivate by rule. After a loop that is the whole of a
    /// kernel or that teams share, only a `map` clause can make anything of that.
    fn keeps_counter(&self, sharing: &Sharing, counter: &Item) -> bool {
        use DirectiveKind::*;
        let leaves = &sharing.directive.leaves;
        let is_observable = match (leaves[0], self.openmp.target()) {
            (Target, _) => sharing.find(counter.variable, &[ClauseKind::Map]).is_some(),
            (Teams | Distribute, Some(target)) => {
                target.clause_for(counter.variable) == Some(ClauseKind::Map)
            }
            _ => true,
        };
        is_observable && matches!(leaves.last(), Some(Simd | Loop))
    }

    /// Whether it matters which iteration is the last, or what number an iteration has.
    fn observes_numbering(&self, sharing: &Sharing, nest: &Nest) -> bool {
        let clauses = [ClauseKind::Lastprivate, ClauseKind::Linear, ClauseKind::Ordered];
        clauses.iter().any(|kind| sharing.directive.clause(*kind).is_some())
            || nest.counters().any(|counter| self.keeps_counter(sharing, counter))
    }

    /// Gives the loop its dimensions and makes each iteration set its counters and `linear`
    /// variables. Returns what has to run before the loop.
    fn set_counters(
        &mut self,
        sharing: &Sharing,
        loops: Vec<Canonical>,
        result: &mut Loop,
    ) -> Checked<Vec<Stmt>> {
        let is_counter = |item: &Item| loops.iter().any(|it| it.counter.variable == item.variable);
        let linears: Vec<_> =
            sharing.of_kind(ClauseKind::Linear).filter(|it| !is_counter(&it.item)).collect();
        let (mut before, mut prefix) = (vec![], vec![]);
        let mut logical = Expr::integer(0, Type::SIZE, sharing.directive.span);
        for each in loops {
            if linears.is_empty()
                && each.counter.ty.is_integer()
                && matches!(each.counter.ty.fixed_size(), Some(4 | 8))
            {
                result.count_directly(each);
            } else {
                let index =
                    self.synthetic_item("iteration", each.trip_count.ty.clone(), each.counter.span);
                logical = arithmetic(
                    Add,
                    arithmetic(Multiply, logical, each.trip_count.clone()),
                    index.value(),
                );
                prefix.push(build::assign(each.counter.place(), each.value_at(index.value())));
                result.count_from_zero(index, &each);
            }
        }
        for linear in linears {
            let first =
                self.synthetic_item("first", linear.item.ty.unqualified(), linear.item.span);
            before.push(first.declaration(Some(linear.item.value())));
            let value =
                canonical::advanced(first.value(), self.linear_step(linear)?, logical.clone());
            prefix.push(build::assign(linear.item.place(), value));
        }
        if !before.is_empty() && result.threads.is_some() {
            // Every thread has to read the first values before one of them writes the last.
            before.push(Construct::Barrier.at(sharing.directive.span));
        }
        result.body = build::prefixed(
            prefix,
            std::mem::replace(&mut result.body, build::nothing(logical.span)),
        );
        Ok(before)
    }

    fn linear_step(&mut self, linear: &Listed) -> Checked<Expr> {
        let step = linear.clause.modifiers.iter().find_map(|modifier| match &modifier.kind {
            ModifierKind::Step(step) => Some(step),
            _ => None,
        });
        step.map_or(Ok(build::long(1, linear.item.span)), |step| {
            self.integer_value(step, linear.clause)
        })
    }

    fn schedule(&mut self, directive: &Directive, kind: ClauseKind) -> Schedule {
        let Some(clause) = directive.clause(kind) else { return Schedule::ANY };
        let kind = clause.keywords().find_map(|keyword| match keyword {
            Keyword::Static => Some(ScheduleKind::Static),
            Keyword::Dynamic => Some(ScheduleKind::Dynamic),
            Keyword::Guided => Some(ScheduleKind::Guided),
            Keyword::Runtime => Some(ScheduleKind::Runtime),
            _ => None,
        });
        let chunk = self.positive_of(clause).map(|chunk| {
            let host_value = super::HostValue::Integer(clause.arguments[0].tokens);
            self.clause_value(directive, "chunk", chunk.converted(&Type::LONG), host_value)
        });
        Schedule { kind: kind.unwrap_or(ScheduleKind::Any), chunk }
    }

    /// A `taskloop` runs as one task, which shows only if iterations hand on a firstprivate value.
    fn check_task_count(
        &mut self,
        directive: &Directive,
        privates: &[Private],
        body: &Stmt,
        uses: &Uses,
    ) -> Checked<()> {
        let clause =
            directive.clause(ClauseKind::Grainsize).or(directive.clause(ClauseKind::NumTasks));
        let Some(clause) = clause else { return Ok(()) };
        self.positive_of(clause);
        let is_carried = |it: &&Private| {
            let usage = uses.variables.get(&it.item.variable);
            it.is_first
                && usage.is_some_and(may_change)
                && !is_assigned_first(it.item.variable, body)
                && directive.clause(ClauseKind::Firstprivate).is_some()
        };
        let Some(Private { item, .. }) = privates.iter().find(is_carried) else { return Ok(()) };
        let what = format!("'{}' with a change to the firstprivate '{}'", clause.kind, item.name);
        Err(codes::unsupported(clause.span, what).into())
    }

    /// Checks each run of statements between `section` directives.
    pub(super) fn section_bodies(&mut self, body: &ast::Stmt) -> Vec<Stmt> {
        let ast::StmtKind::Block(stmts) = &body.kind else {
            self.report(
                codes::MISPLACED_DIRECTIVE.at(body.span, "a block has to follow 'sections'"),
            );
            return vec![self.structured_block(body, false)];
        };
        let is_separator = |stmt: &ast::Stmt| matches!(&stmt.kind, ast::StmtKind::Directive { directive, .. } if directive.has_leaf(DirectiveKind::Section));
        let runs = stmts.split(is_separator).filter(|run| !run.is_empty());
        let blocks = runs.map(|run| ast::Stmt {
            kind: ast::StmtKind::Block(run.to_vec()),
            span: run[0].span,
            tokens: body.tokens,
        });
        blocks.map(|block| self.structured_block(&block, false)).collect()
    }
}

impl Loop {
    /// The user's counter is the dimension's own.
    fn count_directly(
        &mut self,
        Canonical { counter, start, step, trip_count, may_wrap, .. }: Canonical,
    ) {
        let position = self.privates.iter().position(|it| it.item.variable == counter.variable);
        let is_last = position.is_some_and(|position| self.privates.remove(position).is_last);
        self.dimensions.push(Dimension { counter, start, step, trip_count, may_wrap, is_last });
    }

    /// The dimension counts iterations, and the user's counter is a private variable.
    fn count_from_zero(&mut self, counter: Item, each: &Canonical) {
        if self.privates.iter().any(|it| it.is_last && it.item.variable == each.counter.variable) {
            self.epilogue
                .push(build::assign(each.counter.place(), each.value_at(each.trip_count.clone())));
        }
        self.count_directly(Canonical::counting(counter, each.trip_count.clone()));
    }
}

fn runs_in_order(directive: &Directive) -> bool {
    directive.clauses.iter().any(|it| it.kind == ClauseKind::Ordered || it.has(Keyword::Inscan))
}

/// Where the last iteration need not be the one that sets a lastprivate variable, all iterations
/// work on the original instead. Returns whether there is any such, for which they must run in order.
fn share_last_values(sharing: &Sharing, nest: &Nest, privates: &mut Vec<Private>) -> bool {
    let count = privates.len();
    let ends_in_loop =
        matches!(build::unbraced(&nest.body).kind, StmtKind::For(_) | StmtKind::Block(_))
            && !nest.inner_counters.is_empty();
    privates.retain(|private| {
        let variable = private.item.variable;
        let Some(listed) = sharing.find(variable, &[ClauseKind::Lastprivate]) else { return true };
        let is_outer_counter = nest.loops.iter().any(|it| it.counter.variable == variable);
        is_outer_counter || !(ends_in_loop || listed.clause.has(Keyword::Conditional))
    });
    privates.len() < count
}
