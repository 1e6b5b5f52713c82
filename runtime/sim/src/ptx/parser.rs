//! Reads a module's declarations and statements by recursive descent.

use super::lexer::{Lexer, Token};
use super::operands::{initialiser, integer, operand, scalar, text};
use super::{Function, Instruction, Module, Space, Statement, Type, Variable};
use crate::Error;

const MAX_BLOCK_DEPTH: usize = 64;
const MAX_VARIABLE_BYTES: u64 = 1 << 36;
const MAX_ALIGNMENT: u64 = 1 << 20;

pub fn parse(text: &str) -> Result<Module<'_>, Error> {
    let mut parser = Parser { lexer: Lexer::new(text), module: Module::default() };
    if parser.lexer.token != Token::Directive("version") {
        return Err(parser.lexer.expected("'.version'"));
    }
    while parser.lexer.token != Token::End {
        parser.declaration()?;
    }
    Ok(parser.module)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module<'a>,
}

impl<'a> Parser<'a> {
    fn declaration(&mut self) -> Result<(), Error> {
        let is_external = self.lexer.token == Token::Directive("extern");
        if let Token::Directive("extern" | "visible" | "weak" | "common") = self.lexer.token {
            self.lexer.advance();
        }
        match self.lexer.token {
            Token::Directive("version" | "target" | "address_size") => {
                self.lexer.skip_line(self.lexer.line)
            }
            Token::Directive("section") => self.lexer.skip_past('}')?,
            Token::Directive("pragma") => self.lexer.skip_past(';')?,
            Token::Directive("file") => self.file()?,
            Token::Directive("alias") => self.alias()?,
            Token::Directive("entry" | "func") => self.function()?,
            Token::Directive("global" | "const" | "shared") => {
                let variables = variables(&mut self.lexer)?.into_iter();
                self.module.variables.extend(variables.map(|it| Variable { is_external, ..it }));
            }
            _ => return Err(self.lexer.expected("a declaration")),
        }
        Ok(())
    }

    fn file(&mut self) -> Result<(), Error> {
        let line = self.lexer.line;
        self.lexer.advance();
        let number = integer(&mut self.lexer)?;
        let mut name = text(&mut self.lexer)?;
        if let Token::Text(_) = self.lexer.token {
            name = format!("{name}/{}", text(&mut self.lexer)?);
        }
        self.module.files.push((number, name));
        self.lexer.skip_line(line);
        Ok(())
    }

    fn alias(&mut self) -> Result<(), Error> {
        self.lexer.advance();
        let [alias, original] = self.lexer.list(';', Lexer::word)?[..] else {
            return Err(self.lexer.invalid("'.alias' takes two names"));
        };
        self.module.aliases.push((alias, original));
        Ok(())
    }

    fn function(&mut self) -> Result<(), Error> {
        let line = self.lexer.line;
        let mut function = Function {
            is_kernel: self.lexer.advance() == Token::Directive("entry"),
            results: self.parameters()?,
            name: self.lexer.word()?,
            parameters: self.parameters()?,
            max_threads: None,
            required_threads: None,
            body: None,
            line,
        };
        while let Token::Directive(name) = self.lexer.token {
            self.lexer.advance();
            match name {
                "maxntid" => function.max_threads = Some(self.product()?),
                "reqntid" => function.required_threads = Some(self.product()?),
                "minnctapersm" | "maxclusterrank" | "maxnctapersm" | "maxnreg" => {
                    _ = self.product()?
                }
                "pragma" => self.lexer.skip_past(';')?,
                "noreturn" => {}
                _ => return Err(Error::Unsupported { line, instruction: format!(".{name}") }),
            }
        }
        if !self.lexer.accept(';') {
            function.body = Some(self.block(0)?);
        }
        self.module.functions.push(function);
        Ok(())
    }

    fn parameters(&mut self) -> Result<Vec<Variable<'a>>, Error> {
        if !self.lexer.accept('(') {
            return Ok(Vec::new());
        }
        self.lexer.list(')', |lexer| attributes(lexer)?.declare(lexer))
    }

    fn product(&mut self) -> Result<u64, Error> {
        let mut product = integer(&mut self.lexer)?;
        while self.lexer.accept(',') {
            product = product.saturating_mul(integer(&mut self.lexer)?);
        }
        Ok(product)
    }

    fn block(&mut self, depth: usize) -> Result<Vec<Statement<'a>>, Error> {
        if depth > MAX_BLOCK_DEPTH {
            return Err(self.lexer.invalid(format!("blocks nest deeper than {MAX_BLOCK_DEPTH}")));
        }
        self.lexer.expect('{')?;
        let mut statements = Vec::new();
        while !self.lexer.accept('}') {
            match self.lexer.token {
                Token::Symbol('{') => statements.push(Statement::Block(self.block(depth + 1)?)),
                Token::Symbol(';') | Token::Directive("pragma") => self.lexer.skip_past(';')?,
                Token::Directive("loc") => statements.push(self.source_line()?),
                Token::Directive("file") => self.file()?,
                Token::Directive("global" | "const") => self.declaration()?,
                Token::Directive(_) => statements
                    .extend(variables(&mut self.lexer)?.into_iter().map(Statement::Variable)),
                _ => statements.push(self.label_or_instruction()?),
            }
        }
        Ok(statements)
    }

    fn source_line(&mut self) -> Result<Statement<'a>, Error> {
        let ptx_line = self.lexer.line;
        self.lexer.advance();
        let (file, line) = (integer(&mut self.lexer)?, integer(&mut self.lexer)? as u32);
        self.lexer.skip_line(ptx_line);
        Ok(Statement::SourceLine { file, line })
    }

    fn label_or_instruction(&mut self) -> Result<Statement<'a>, Error> {
        let line = self.lexer.line;
        let guard = if self.lexer.accept('@') { Some(scalar(&mut self.lexer)?) } else { None };
        let word = self.lexer.word()?;
        if guard.is_some() || !self.lexer.accept(':') {
            let operands = self.lexer.list(';', operand)?;
            return Ok(Statement::Instruction(Instruction { guard, opcode: word, operands, line }));
        }
        match self.lexer.token {
            Token::Directive("branchtargets") => {
                self.lexer.advance();
                let labels = self.lexer.list(';', Lexer::word)?;
                return Ok(Statement::BranchTargets { name: word, labels });
            }
            // A call is checked against its real callee, which is stricter than a prototype.
            Token::Directive("callprototype" | "calltargets") => self.lexer.skip_past(';')?,
            _ => {}
        }
        Ok(Statement::Label(word))
    }
}

/// What a declaration says before its first name.
struct Attributes {
    space: Space,
    element: Type,
    vector_length: u64,
    alignment: u64,
}

fn variables<'a>(lexer: &mut Lexer<'a>) -> Result<Vec<Variable<'a>>, Error> {
    let attributes = attributes(lexer)?;
    lexer.list(';', |lexer| attributes.declare(lexer))
}

fn attributes(lexer: &mut Lexer) -> Result<Attributes, Error> {
    let (mut space, mut element, mut alignment, mut vector_length) = (None, None, None, 1);
    // After `.ptr`, a space and an alignment describe what is pointed to.
    let mut describes_pointee = false;
    while let Token::Directive(name) = lexer.token {
        lexer.advance();
        match name {
            "align" if describes_pointee => _ = integer(lexer)?,
            "align" => alignment = Some(integer(lexer)?),
            "ptr" => describes_pointee = true,
            "v2" => vector_length = 2,
            "v4" => vector_length = 4,
            _ if let Some(named) = Space::from_name(name) => space = space.or(Some(named)),
            _ if let Some(named) = Type::from_name(name) => element = Some(named),
            _ => {
                return Err(Error::Unsupported {
                    line: lexer.line,
                    instruction: format!(".{name}"),
                });
            }
        }
    }
    let (Some(space), Some(element)) = (space, element) else {
        return Err(lexer.expected("a state space and a type"));
    };
    let alignment = alignment.unwrap_or(element.bytes() * vector_length);
    if !alignment.is_power_of_two() || alignment > MAX_ALIGNMENT {
        return Err(lexer.invalid(format!("{alignment} is not a possible alignment")));
    }
    Ok(Attributes { space, element, vector_length, alignment })
}

impl Attributes {
    fn declare<'a>(&self, lexer: &mut Lexer<'a>) -> Result<Variable<'a>, Error> {
        let &Self { space, element, alignment, .. } = self;
        let (line, name) = (lexer.line, lexer.word()?);
        let mut family_size = None;
        if lexer.accept('<') {
            family_size = Some(integer(lexer)?);
            lexer.expect('>')?;
        }
        let mut length = self.vector_length;
        while lexer.accept('[') {
            length = length.saturating_mul(lexer.list(']', integer)?.pop().unwrap_or(0));
        }
        let initial = if lexer.accept('=') { initialiser(lexer)? } else { Vec::new() };
        let bytes = length.max(initial.len() as u64).saturating_mul(element.bytes());
        if bytes > MAX_VARIABLE_BYTES {
            return Err(lexer.invalid(format!("'{name}' is too large")));
        }
        let is_external = false;
        Ok(Variable {
            name,
            space,
            element,
            bytes,
            alignment,
            is_external,
            family_size,
            initial,
            line,
        })
    }
}
