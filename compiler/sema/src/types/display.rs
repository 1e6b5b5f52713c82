//! Types spelled as C, for messages.

use super::{Length, Qualifiers, Signature, Type, TypeKind};
use std::fmt;

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.declaring(""))
    }
}

impl Type {
    /// The declaration of `name` with this type, such as `int (*name)[4]`.
    pub fn declaring(&self, name: &str) -> String {
        let qualifiers = spell_qualifiers(self.qualifiers);
        let base = match &self.kind {
            TypeKind::Pointer(pointee) => {
                let pointer = format!("*{qualifiers}{name}");
                return if pointee.is_array() || pointee.is_function() {
                    pointee.declaring(&format!("({})", pointer.trim_end()))
                } else {
                    pointee.declaring(pointer.trim_end())
                };
            }
            TypeKind::Array(array) => {
                return array.element.declaring(&format!("{name}[{}]", spell_length(array.length)));
            }
            TypeKind::Function(signature) => {
                let parameters = spell_parameters(signature);
                return signature.result.declaring(&format!("{name}({parameters})"));
            }
            TypeKind::Void => "void".to_owned(),
            TypeKind::Integer(kind) => kind.name().to_owned(),
            TypeKind::Float(kind) => kind.name().to_owned(),
            TypeKind::Complex(kind) => format!("{} _Complex", kind.name()),
            TypeKind::Vector(vector) => {
                let size = self.fixed_size().unwrap_or_default();
                format!("{} __attribute__((vector_size({size})))", vector.element)
            }
            TypeKind::Record(record) => {
                let keyword = if record.is_union { "union" } else { "struct" };
                format!("{keyword} {}", record.tag.map_or("<anonymous>", |tag| tag.as_str()))
            }
        };
        let gap = if name.is_empty() || name.starts_with('[') { "" } else { " " };
        format!("{qualifiers}{base}{gap}{name}")
    }
}

fn spell_qualifiers(qualifiers: Qualifiers) -> String {
    let Qualifiers { is_const, is_volatile, is_restrict, is_atomic } = qualifiers;
    let words = ["const ", "volatile ", "restrict ", "_Atomic "];
    let present = [is_const, is_volatile, is_restrict, is_atomic];
    words.into_iter().zip(present).filter_map(|(word, present)| present.then_some(word)).collect()
}

fn spell_length(length: Length) -> String {
    match length {
        Length::Fixed(length) => length.to_string(),
        Length::Unknown => String::new(),
        Length::Variable(_) => "*".to_owned(),
    }
}

fn spell_parameters(signature: &Signature) -> String {
    let mut parameters: Vec<_> = signature.parameters.iter().map(Type::to_string).collect();
    if signature.is_variadic {
        parameters.push("...".to_owned());
    } else if parameters.is_empty() && signature.has_prototype {
        parameters.push("void".to_owned());
    }
    parameters.join(", ")
}
