//! The IR as text. Values and blocks are numbered in the order printed, so equal code prints alike.

mod function;
mod spelling;

use crate::*;
use ompcc_source::Span;
use std::fmt;

impl Module {
    /// The printed lines, each with the source it came from.
    pub fn lines(&self) -> Vec<(String, Span)> {
        let mut lines: Vec<_> =
            self.globals.values().map(|global| (global.to_string(), global.span)).collect();
        for function in self.functions.values() {
            if !lines.is_empty() {
                lines.push((String::new(), function.span));
            }
            lines.extend(function::lines(function));
        }
        lines
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|(line, _)| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        function::lines(self).iter().try_for_each(|(line, _)| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Global {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = match self.space {
            Space::Global => "global",
            Space::ReadOnly => "constant",
            Space::Shared => "shared",
        };
        write!(f, "{space} @{} [{} bytes, align {}]", self.name, self.size, self.align)?;
        match &self.initializer {
            Initializer::Zero => Ok(()),
            Initializer::Bytes { bytes, addresses } => {
                write!(f, " = \"{}\"", bytes.escape_ascii())?;
                addresses.iter().try_for_each(|it| {
                    write!(f, ", at {}: @{}{:+}", it.offset, it.symbol, it.addend)
                })
            }
            Initializer::Fields(fields) => write!(f, " = {}", struct_text(fields)),
        }
    }
}

fn struct_text(fields: &[Field]) -> String {
    let field_text = |field: &Field| match field {
        Field::Scalar(operand @ Operand::Int(ty, _)) if ty.is_integer() => {
            format!("{ty} {operand}")
        }
        Field::Scalar(operand) => operand.to_string(),
        Field::Struct(fields) => struct_text(fields),
        Field::Zeros(ty, count) => format!("[{count} x {ty}]"),
    };
    format!("{{ {} }}", fields.iter().map(field_text).collect::<Vec<_>>().join(", "))
}
