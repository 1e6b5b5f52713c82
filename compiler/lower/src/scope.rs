//! Where each variable lives, and what must be given back on the way out of a scope.
//!
//! A GPU's stack cannot grow, so variable-length arrays and `alloca` take their memory from
//! `__kmpc_alloc_shared`, which wants it back in reverse order.

use crate::context::Lowering;
use crate::names::symbol;
use crate::place::Place;
use ompcc_ir::{self as ir, Operand};
use ompcc_sema::hir::{self, Builtin, Expr, ExprKind, LocalId, Node, Storage, Variable};
use ompcc_sema::types::{Size, Type};
use ompcc_source::Symbol;
use rustc_hash::FxHashMap;

/// What `__kmpc_alloc_shared` promises.
const DYNAMIC_ALIGNMENT: u32 = 16;

#[derive(Default)]
pub(crate) struct Scopes {
    bindings: FxHashMap<Variable, Binding>,
    /// Each variable that was bound, with the binding that it had before.
    shadowed: Vec<(Variable, Option<Binding>)>,
    /// A tree, in which each fence names the one around it.
    fences: Vec<Fence>,
    position: Position,
    /// How many regions are open.
    depth: u32,
    /// The slot that heads the list of the innermost region's blocks from `alloca`.
    allocas: Option<Operand>,
}

#[derive(Clone, Copy)]
struct Binding {
    address: Operand,
    depth: u32,
}

/// The innermost fence around some code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position(Option<usize>);

/// The edge of code that no jump may enter.
#[derive(Clone, Copy)]
struct Fence {
    outer: Position,
    on_leaving: Release,
}

#[derive(Clone, Copy)]
enum Release {
    Nothing,
    Storage {
        address: Operand,
        size: Operand,
    },
    Cleanup {
        function: Operand,
        address: Operand,
    },
    /// The blocks on `list` that are newer than `mark`.
    Allocas {
        list: Operand,
        mark: Operand,
    },
}

pub(crate) fn uses_alloca(function: &hir::Function) -> bool {
    let mut found = false;
    Node::Stmt(&function.body).walk(&mut |node| {
        found |=
            matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::Alloca, _), .. }));
    });
    found
}

impl Scopes {
    pub fn position(&self) -> Position {
        self.position
    }

    /// Whether a jump from `from` to `to` enters no fence.
    pub fn can_jump(&self, from: Position, to: Position) -> bool {
        self.outward(from).any(|position| position == to)
    }

    /// Whether a variable belongs to the innermost region, so no other thread is using it.
    pub fn is_private(&self, variable: Variable) -> bool {
        self.bindings.get(&variable).is_some_and(|binding| binding.depth == self.depth)
    }

    fn outward(&self, from: Position) -> impl Iterator<Item = Position> {
        std::iter::successors(Some(from), |position| Some(self.fences[position.0?].outer))
    }

    fn raise_fence(&mut self, on_leaving: Release) {
        self.fences.push(Fence { outer: self.position, on_leaving });
        self.position = Position(Some(self.fences.len() - 1));
    }
}

impl Lowering<'_> {
    /// Afterwards, undoes the bindings that `body` made and frees what it allocated.
    pub(crate) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (position, bound) = (self.scopes.position, self.scopes.shadowed.len());
        let result = body(self);
        self.release(self.scopes.position, position);
        self.scopes.position = position;
        for (variable, binding) in self.scopes.shadowed.drain(bound..).rev() {
            match binding {
                Some(binding) => self.scopes.bindings.insert(variable, binding),
                None => self.scopes.bindings.remove(&variable),
            };
        }
        result
    }

    /// A scope that no jump may enter.
    pub(crate) fn fenced<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|lowering| {
            lowering.scopes.raise_fence(Release::Nothing);
            body(lowering)
        })
    }

    /// The scope of a region that has just been opened.
    pub(crate) fn in_region_scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer_allocas = self.scopes.allocas;
        self.scopes.depth += 1;
        let result = self.scoped(|lowering| {
            if lowering.uses_alloca {
                let list = lowering.builder.temporary(ir::Type::Pointer);
                lowering.builder.store(list, Operand::NULL);
                lowering.scopes.allocas = Some(list);
                lowering.scopes.raise_fence(Release::Allocas { list, mark: Operand::NULL });
            }
            body(lowering)
        });
        self.scopes.depth -= 1;
        self.scopes.allocas = outer_allocas;
        result
    }

    /// Puts a variable at `address` for the rest of the scope.
    pub(crate) fn bind(&mut self, variable: Variable, address: Operand) {
        let binding = Binding { address, depth: self.scopes.depth };
        let shadowed = self.scopes.bindings.insert(variable, binding);
        self.scopes.shadowed.push((variable, shadowed));
    }

    pub(crate) fn variable(&mut self, variable: Variable, ty: &Type) -> Place {
        let address = match (self.scopes.bindings.get(&variable), variable) {
            (Some(binding), _) => binding.address,
            (None, Variable::Global(name)) => Operand::Symbol(symbol(name)),
            (None, Variable::Local(local)) => self.unbound_local(local),
        };
        Place::new(address, ty)
    }

    fn unbound_local(&mut self, id: LocalId) -> Operand {
        let local = self.function.local(id);
        let kind = match &local.storage {
            Storage::Static(storage) if storage.is_thread_local => "thread-local",
            Storage::Static(_) => return Operand::Symbol(self.static_local(id)),
            Storage::Automatic | Storage::Synthetic | Storage::ArraySize { .. } => "host's",
        };
        self.refuse_feature(format_args!("this use of the {kind} variable '{}'", local.name));
        Operand::NULL
    }

    /// Gives an automatic local its storage.
    pub(crate) fn declare(&mut self, id: LocalId) -> Place {
        let local = self.function.local(id);
        let name = (local.storage == Storage::Automatic).then_some(local.name);
        let align = local.alignment.max(local.ty.alignment()) as u32;
        let address = self.at(local.span, |lowering| match &local.allocator {
            Some(allocator) => lowering.storage_from(allocator, &local.ty, align),
            None => lowering.storage(name, &local.ty, align),
        });
        self.bind(Variable::Local(id), address);
        Place { align, ..Place::new(address, &local.ty) }
    }

    /// Storage that lasts at least to the end of the scope.
    pub(crate) fn allocate(&mut self, name: Option<Symbol>, ty: &Type) -> Place {
        Place::new(self.storage(name, ty, ty.alignment() as u32), ty)
    }

    pub(crate) fn storage(&mut self, name: Option<Symbol>, ty: &Type, align: u32) -> Operand {
        match self.size_of(ty) {
            Operand::Int(_, size) => self.builder.slot(name, size as u64, align),
            size => {
                // The member only carries the name, for the checker's reports.
                let base = self.allocate_bytes(size, align);
                let named = ir::OpKind::Member { base, offset: 0, size: 0, name };
                self.builder.value(ir::Type::Pointer, named)
            }
        }
    }

    /// Storage from one of the program's OpenMP allocators, which the end of the scope frees.
    pub(crate) fn storage_from(&mut self, allocator: &Expr, ty: &Type, align: u32) -> Operand {
        let arguments = [Operand::size(align.into()), self.size_of(ty), self.scalar(allocator)];
        let allocate = Operand::symbol("__ompcc_allocate_variable");
        let address = self.builder.call_for(ir::Type::Pointer, allocate, &arguments);
        self.call_on_leaving(Operand::symbol("__ompcc_free_variable"), address);
        address
    }

    /// Storage of a run-time size, which the end of the scope frees.
    pub(crate) fn allocate_bytes(&mut self, size: Operand, align: u32) -> Operand {
        let slack = align.saturating_sub(DYNAMIC_ALIGNMENT);
        let size = self.binary(ir::BinaryOp::Add, size, Operand::size(slack.into()));
        let allocate = Operand::symbol("__kmpc_alloc_shared");
        let address = self.builder.call_for(ir::Type::Pointer, allocate, &[size]);
        self.scopes.raise_fence(Release::Storage { address, size });
        // As in gcc, freeing an array frees all that `alloca` has given since.
        if let Some(list) = self.scopes.allocas {
            let mark = self.builder.load(ir::Type::Pointer, list);
            self.scopes.raise_fence(Release::Allocas { list, mark });
        }
        if slack == 0 { address } else { self.align_up(address, align) }
    }

    pub(crate) fn alloca(&mut self, size: Operand) -> Operand {
        let Some(list) = self.scopes.allocas else {
            self.refuse_feature("'alloca' outside a function's body");
            return Operand::NULL;
        };
        self.builder.call_for(ir::Type::Pointer, Operand::symbol("__ompcc_alloca"), &[list, size])
    }

    pub(crate) fn call_on_leaving(&mut self, function: Operand, address: Operand) {
        self.scopes.raise_fence(Release::Cleanup { function, address });
    }

    /// In bytes, as an `I64`. An incomplete type has none.
    pub(crate) fn size_of(&mut self, ty: &Type) -> Operand {
        match ty.size() {
            Some(Size::Fixed(size)) => Operand::size(size),
            Some(Size::Variable(local)) => {
                let size = self.variable(Variable::Local(local), &Type::SIZE);
                self.load(&size).scalar()
            }
            None => Operand::size(0),
        }
    }

    pub(crate) fn release_all(&mut self) {
        self.release(self.scopes.position, Position::default());
    }

    /// Frees what a jump from `from` out to `to` leaves behind.
    pub(crate) fn release(&mut self, from: Position, to: Position) {
        let left = self.scopes.outward(from).take_while(|position| *position != to);
        for fence in left.filter_map(|position| position.0) {
            match self.scopes.fences[fence].on_leaving {
                Release::Nothing => {}
                Release::Storage { address, size } => {
                    self.builder.call(Operand::symbol("__kmpc_free_shared"), &[address, size])
                }
                Release::Cleanup { function, address } => self.builder.call(function, &[address]),
                Release::Allocas { list, mark } => {
                    self.builder.call(Operand::symbol("__ompcc_free_allocas"), &[list, mark])
                }
            }
        }
    }
}
