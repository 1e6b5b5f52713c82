//! Macros go in; the `#define` lines that would make them again come out, as from `cc -dM`.

use super::define::{Definition, Macro, Parameters, Piece, PieceKind};
use super::{Files, Options, Preprocessor};
use crate::Token;

/// The macros that are defined at the end of `text`, the file named `path`, in order of name.
pub fn list_macros(path: &str, text: &[u8], options: &Options, files: &dyn Files) -> String {
    let mut preprocessor = Preprocessor::new(path, text, options, files);
    preprocessor.run();
    let macros = preprocessor.macros.iter().filter_map(|(name, it)| match &**it {
        Macro::Builtin(_) => None,
        Macro::Defined(definition) => Some(format!("#define {name}{}\n", definition.spell())),
    });
    let mut lines: Vec<_> = macros.collect();
    lines.sort();
    lines.concat()
}

impl Definition {
    /// All that follows the name.
    fn spell(&self) -> String {
        let parameters = self.parameters.as_ref().map(Parameters::spell).unwrap_or_default();
        format!("{parameters} {}", self.spell_pieces(&self.body).trim_start())
    }

    fn spell_pieces(&self, pieces: &[Piece]) -> String {
        let spell = |piece: &Piece| {
            let space = if piece.has_space_before { " " } else { "" };
            format!("{}{}", if piece.is_pasted { " ## " } else { space }, self.spell_piece(piece))
        };
        pieces.iter().map(spell).collect()
    }

    fn spell_piece(&self, piece: &Piece) -> String {
        match &piece.kind {
            PieceKind::Token(kind) => Token::new(*kind, self.span).text().into(),
            PieceKind::ExpandedArgument(index) | PieceKind::RawArgument(index) => {
                self.parameters.as_ref().expect("it has arguments").names[*index].to_string()
            }
            PieceKind::Stringified(operand) => format!("#{}", self.spell_piece(operand)),
            PieceKind::Optional(pieces) => format!("__VA_OPT__({})", self.spell_pieces(pieces)),
            PieceKind::CommaBeforeRest => ", ##".into(),
        }
    }
}

impl Parameters {
    fn spell(&self) -> String {
        let names = self.names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(",");
        if self.is_variadic {
            format!("({}...)", names.trim_suffix("__VA_ARGS__"))
        } else {
            format!("({names})")
        }
    }
}
