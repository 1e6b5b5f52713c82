//! Prints one function.

use super::spelling::word;
use crate::*;
use ompcc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

pub(super) fn lines(function: &Function) -> Vec<(String, Span)> {
    let mut printer = Printer {
        function,
        names: FxHashMap::default(),
        uses_of_name: FxHashMap::default(),
        unnamed: 0,
        labels: 0,
        depth: 0,
        lines: vec![],
    };
    let parameters: Vec<_> = function
        .parameters
        .iter()
        .map(|it| printer.define_typed(it.value, Some(it.name)))
        .collect();
    let keyword = if function.kernel.is_some() { "kernel" } else { "function" };
    let result = function.result.map(|ty| format!(" -> {ty}")).unwrap_or_default();
    printer.region(
        format!("{keyword} @{}({}){result}", function.name, parameters.join(", ")),
        &function.body,
        function.span,
    );
    printer.lines
}

struct Printer<'a> {
    function: &'a Function,
    names: FxHashMap<Value, String>,
    uses_of_name: FxHashMap<Symbol, u32>,
    unnamed: u32,
    labels: usize,
    depth: usize,
    lines: Vec<(String, Span)>,
}

impl Printer<'_> {
    fn line(&mut self, text: String, span: Span) {
        self.lines.push((format!("{:indent$}{text}", "", indent = 2 * self.depth), span));
    }

    fn define(&mut self, value: Value, name: Option<Symbol>) -> String {
        let counter =
            name.map_or(&mut self.unnamed, |name| self.uses_of_name.entry(name).or_default());
        let text = match (name, std::mem::replace(counter, *counter + 1)) {
            (None, number) => format!("%{number}"),
            (Some(name), 0) => format!("%{name}"),
            (Some(name), number) => format!("%{name}.{number}"),
        };
        self.names.insert(value, text.clone());
        text
    }

    fn define_typed(&mut self, value: Value, name: Option<Symbol>) -> String {
        format!("{}: {}", self.define(value, name), self.function.type_of(value))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(value) => {
                self.names.get(&value).cloned().unwrap_or_else(|| "%undefined".into())
            }
            constant => constant.to_string(),
        }
    }

    fn list(&self, operands: &[Operand]) -> String {
        operands.iter().map(|operand| self.operand(*operand)).collect::<Vec<_>>().join(", ")
    }

    fn region(&mut self, heading: String, region: &Region, span: Span) {
        self.line(format!("{heading} {{"), span);
        self.depth += 1;
        for slot in &region.slots {
            let name = self.define(slot.address, slot.name);
            self.line(
                format!("{name} = slot [{} bytes, align {}]", slot.size, slot.align),
                slot.span,
            );
        }
        let order = Flow::order_of(region);
        let labels: FxHashMap<_, _> = order
            .iter()
            .zip(self.labels..)
            .map(|(id, number)| (*id, format!("b{number}")))
            .collect();
        self.labels += order.len();
        for id in &order {
            let block = &region.blocks[id.index()];
            if order.len() > 1 {
                self.lines.push((
                    format!("{:indent$}{}:", "", labels[id], indent = 2 * self.depth - 1),
                    block.exit_span,
                ));
            }
            block.ops.iter().for_each(|op| self.op(op));
            if order.len() > 1 || block.exit != Exit::Yield {
                self.line(self.exit(&block.exit, &labels), block.exit_span);
            }
        }
        self.depth -= 1;
        self.line("}".into(), span);
    }

    fn exit(&self, exit: &Exit, labels: &FxHashMap<BlockId, String>) -> String {
        match exit {
            Exit::Jump(target) => format!("jump {}", labels[target]),
            Exit::Branch { condition, then, otherwise } => format!(
                "branch {}, {}, {}",
                self.operand(*condition),
                labels[then],
                labels[otherwise]
            ),
            Exit::Switch { value, cases, default } => {
                let cases: String = cases
                    .iter()
                    .map(|(case, target)| format!("{case}: {}, ", labels[target]))
                    .collect();
                format!("switch {}, {cases}default: {}", self.operand(*value), labels[default])
            }
            Exit::Return(Some(value)) => format!("return {}", self.operand(*value)),
            Exit::Return(None) => "return".into(),
            Exit::Yield => "yield".into(),
            Exit::Unreachable => "unreachable".into(),
        }
    }

    fn op(&mut self, op: &Op) {
        let mnemonic = op.kind.mnemonic();
        if let OpKind::Construct(construct, body) = &op.kind {
            let clauses = self.clauses(construct);
            return self.region([vec![mnemonic], clauses].concat().join(" "), body, op.span);
        }
        let mut words = vec![mnemonic];
        words.extend((op.latitude != Latitude::Exact).then(|| word(op.latitude)));
        words.push(self.details(op));
        let result =
            op.result.map(|value| self.define_typed(value, None) + " = ").unwrap_or_default();
        self.line(format!("{result}{}", words.join(" ").trim_end()), op.span);
    }

    fn details(&self, op: &Op) -> String {
        let mut operands = vec![];
        op.each_operand(&mut |operand| operands.push(operand));
        let list = self.list(&operands);
        match &op.kind {
            OpKind::Offset { scale: 1, .. } => list,
            OpKind::Offset { scale, .. } => format!("{list} * {scale}"),
            OpKind::Member { offset, name: Some(name), .. } => {
                format!("{list}, {offset} (.{name})")
            }
            OpKind::Member { offset, .. } => format!("{list}, {offset}"),
            OpKind::Load { access, .. } => list + &access_text(*access),
            OpKind::Store { address, value, access, .. } => {
                let [value_text, address] = [value, address].map(|it| self.operand(*it));
                format!(
                    "{} {value_text} to {address}{}",
                    self.function.type_of(*value),
                    access_text(*access)
                )
            }
            OpKind::Copy { to, from, size, .. } => {
                let [to, from, size] = [to, from, size].map(|it| self.operand(*it));
                format!("{size} bytes from {from} to {to}")
            }
            OpKind::AtomicUpdate { atomic, .. } | OpKind::CompareExchange { atomic, .. } => {
                format!("{list} [{atomic}]")
            }
            OpKind::Fence(atomic) => atomic.to_string(),
            OpKind::Call { callee, arguments } => {
                format!("{}({})", self.operand(*callee), self.list(arguments))
            }
            OpKind::Extract(_, index) => format!("{list}, {index}"),
            OpKind::Refused(diagnostic) => format!("{:?}", diagnostic.message),
            _ => list,
        }
    }

    fn clauses(&mut self, construct: &Construct) -> Vec<String> {
        match construct {
            Construct::Parallel { condition, num_threads } => {
                let clauses = [("if", condition), ("num_threads", num_threads)].into_iter();
                clauses
                    .filter_map(|(name, operand)| {
                        Some(format!("{name}({})", self.operand((*operand)?)))
                    })
                    .collect()
            }
            Construct::Loop(nest) => {
                let mut clauses: Vec<_> = [("teams", nest.teams), ("threads", nest.threads)]
                    .into_iter()
                    .filter_map(|(group, schedule)| Some(self.schedule(group, schedule?)))
                    .collect();
                clauses.extend(
                    [(nest.ordered, "ordered"), (nest.simd, "simd")]
                        .iter()
                        .filter(|it| it.0)
                        .map(|it| it.1.into()),
                );
                clauses.extend(nest.dimensions.iter().map(|dimension| self.dimension(dimension)));
                clauses
            }
            Construct::Reduction { among, items } => [word(among)]
                .into_iter()
                .chain(items.iter().map(|item| self.reduction(item)))
                .collect(),
            Construct::Combine { among, copies } => {
                let copies = copies.iter().map(|it| {
                    format!("[{} into {}]", self.operand(it.address), self.operand(it.original))
                });
                [word(among)].into_iter().chain(copies).collect()
            }
            Construct::Teams | Construct::Exclusive | Construct::Guard => vec![],
        }
    }

    fn schedule(&self, group: &str, schedule: Schedule) -> String {
        match (schedule.kind, schedule.chunk) {
            (ScheduleKind::Any, _) => group.into(),
            (kind, None) => format!("{group}({})", word(kind)),
            (kind, Some(chunk)) => format!("{group}({}, {})", word(kind), self.operand(chunk)),
        }
    }

    fn dimension(&mut self, dimension: &Dimension) -> String {
        let [start, step, count] =
            [dimension.start, dimension.step, dimension.trip_count].map(|it| self.operand(it));
        let counter = self.define_typed(dimension.counter, Some(dimension.name));
        let index = self.define(dimension.index, None);
        format!("[{counter} = {start} + {index} * {step}, {index} < {count}]")
    }

    fn reduction(&mut self, item: &ReductionItem) -> String {
        let [original, length] = [item.original, item.length].map(|it| self.operand(it));
        let private = self.define(item.private, Some(item.name));
        format!(
            "[{} {private} into {original}, {length} x {} bytes]",
            item.identifier, item.element_size
        )
    }
}

fn access_text(access: Access) -> String {
    match access {
        Access::Plain => String::new(),
        Access::Volatile => " [volatile]".into(),
        Access::Atomic(atomic) => format!(" [atomic {atomic}]"),
    }
}
