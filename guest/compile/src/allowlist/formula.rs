//! The syntax `formula`.
//!
//! A function is never data. It appears only where it is called, or handed to a builtin that calls it, and there it must
//! be one that is listed. Any other attribute is marked as a field, which the VM reads only if it cannot be called. So a
//! formula cannot get hold of a method that would change its inputs.

use fuelbox_text::format::template::{Pieces, Step, split_field_name};
use ruff_python_ast::name::Name;
use ruff_python_ast::{
    Comprehension, Expr, ExprAttribute, ExprCall, ExprLambda, ExprName, FStringPart, InterpolatedStringElement,
    InterpolatedStringElements,
};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashSet;

use super::vocabulary::{FORMULA_FUNCTIONS, METHODS, ROUNDINGS, has, is_hidden_attribute, is_of_library};
use super::{FIELD_PREFIX, FUNCTION_SUFFIX, Mentions, refusal};
use crate::{CompileError, literal, tree};

const HIDDEN: &str = "a formula cannot use private or frame attributes";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Data,
    Callee,
    /// A function that a builtin is given, such as a `key`.
    Callback,
}

/// The variables of a comprehension or a lambda.
struct Scope {
    parent: Option<usize>,
    names: FxHashSet<Name>,
}

struct Checker<'a, 'tree> {
    source: &'a str,
    functions: &'a [String],
    found: &'a mut Mentions,
    scopes: Vec<Scope>,
    /// That of the expression which is being visited.
    scope: Option<usize>,
    pending: Vec<(&'tree mut Expr, Role, Option<usize>)>,
}

type Checked = Result<(), CompileError>;

/// It also renames the functions and the fields.
pub(super) fn check(root: &mut Expr, source: &str, functions: &[String], found: &mut Mentions) -> Checked {
    let pending = vec![(root, Role::Data, None)];
    let mut checker = Checker { source, functions, found, scopes: Vec::new(), scope: None, pending };
    while let Some((expr, role, scope)) = checker.pending.pop() {
        let first_child = checker.pending.len();
        checker.scope = scope;
        if role == Role::Data { checker.data(expr) } else { checker.function(expr, role) }?;
        // The leftmost offence is the one reported.
        checker.pending[first_child..].reverse();
    }
    Ok(())
}

impl<'tree> Checker<'_, 'tree> {
    fn visit(&mut self, expr: &'tree mut Expr, role: Role) {
        self.pending.push((expr, role, self.scope));
    }

    fn visit_all(&mut self, exprs: impl IntoIterator<Item = &'tree mut Expr>) {
        exprs.into_iter().for_each(|expr| self.visit(expr, Role::Data));
    }

    fn refuse(&self, what: &str, at: TextSize, why: &str) -> Checked {
        Err(refusal(what, self.source, at, why))
    }

    fn is_bound(&self, name: &Name) -> bool {
        let mut scopes = std::iter::successors(self.scope, |&scope| self.scopes[scope].parent);
        scopes.any(|scope| self.scopes[scope].names.contains(name))
    }

    fn enter_scope(&mut self, names: FxHashSet<Name>) {
        self.scopes.push(Scope { parent: self.scope, names });
        self.scope = Some(self.scopes.len() - 1);
    }

    fn use_library(&mut self, node: &mut ExprName) {
        self.found.add(node, true);
        node.id = Name::new([node.id.as_str(), FUNCTION_SUFFIX].concat());
    }

    fn data(&mut self, expr: &'tree mut Expr) -> Checked {
        let (start, description) = (expr.start(), tree::describe(expr));
        match expr {
            Expr::Name(node) if node.id.starts_with("__") => {
                return self.refuse(&format!("name '{}'", node.id), start, "a formula cannot use such names");
            }
            Expr::Name(node) => match (self.is_bound(&node.id), has(ROUNDINGS, &node.id)) {
                (true, _) => {}
                (false, true) => self.use_library(node),
                (false, false) => self.found.add(node, false),
            },
            Expr::NumberLiteral(_)
            | Expr::StringLiteral(_)
            | Expr::BytesLiteral(_)
            | Expr::BooleanLiteral(_)
            | Expr::NoneLiteral(_)
            | Expr::EllipsisLiteral(_) => {}
            Expr::BoolOp(node) => self.visit_all(&mut node.values),
            Expr::BinOp(node) => self.visit_all([&mut *node.left, &mut node.right]),
            Expr::UnaryOp(node) => self.visit_all([&mut *node.operand]),
            Expr::Starred(node) => self.visit_all([&mut *node.value]),
            Expr::If(node) => self.visit_all([&mut *node.body, &mut node.test, &mut node.orelse]),
            Expr::Compare(node) => self.visit_all([&mut *node.left].into_iter().chain(&mut node.comparators)),
            Expr::List(node) => self.visit_all(&mut node.elts),
            Expr::Tuple(node) => self.visit_all(&mut node.elts),
            Expr::Set(node) => self.visit_all(&mut node.elts),
            Expr::Dict(node) => {
                self.visit_all(node.items.iter_mut().flat_map(|item| item.key.iter_mut().chain([&mut item.value])));
            }
            Expr::Subscript(node) => self.visit_all([&mut *node.value, &mut node.slice]),
            Expr::Slice(node) => {
                let parts = [&mut node.lower, &mut node.upper, &mut node.step];
                self.visit_all(parts.into_iter().filter_map(Option::as_deref_mut));
            }
            Expr::FString(node) => {
                for part in &mut node.value {
                    if let FStringPart::FString(part) = part {
                        self.f_string(&mut part.elements);
                    }
                }
            }
            Expr::Generator(node) => self.comprehension([&mut *node.elt], &mut node.generators)?,
            Expr::ListComp(node) => self.comprehension([&mut *node.elt], &mut node.generators)?,
            Expr::SetComp(node) => self.comprehension([&mut *node.elt], &mut node.generators)?,
            Expr::DictComp(node) => {
                let results = node.key.as_deref_mut().into_iter().chain([&mut *node.value]);
                self.comprehension(results, &mut node.generators)?;
            }
            Expr::Attribute(node) => self.attribute(node, Role::Data)?,
            Expr::Call(node) => self.call(node),
            Expr::Lambda(_) => {
                return self.refuse("lambda", start, "it can only be a `key`, or the function of `map` or `filter`");
            }
            _ => return self.refuse(description, start, "a formula only computes a value"),
        }
        Ok(())
    }

    fn function(&mut self, expr: &'tree mut Expr, role: Role) -> Checked {
        let start = expr.start();
        match expr {
            Expr::Name(node) => {
                let what = || format!("function call '{}'", node.id);
                if self.is_bound(&node.id) {
                    return self.refuse(&what(), start, "it is a variable here");
                } else if !has(FORMULA_FUNCTIONS, &node.id) && !self.functions.iter().any(|name| node.id == *name) {
                    let known = self.functions.iter().map(String::as_str).chain(FORMULA_FUNCTIONS.iter().copied());
                    let why = format!("a formula has no such function{}", suggestion(&node.id, known));
                    return self.refuse(&what(), start, &why);
                }
                self.use_library(node);
            }
            Expr::Attribute(node) => self.attribute(node, role)?,
            Expr::Lambda(node) if role == Role::Callback => self.lambda(node)?,
            Expr::NoneLiteral(_) if role == Role::Callback => {}
            // The classes of `isinstance`.
            Expr::Tuple(node) if role == Role::Callback => node.elts.iter_mut().for_each(|it| self.visit(it, role)),
            Expr::BinOp(node) if role == Role::Callback => {
                [&mut *node.left, &mut node.right].into_iter().for_each(|it| self.visit(it, role));
            }
            _ => return self.refuse("function call", start, "a formula calls functions and methods by their names"),
        }
        Ok(())
    }

    fn call(&mut self, node: &'tree mut ExprCall) {
        let name = node.func.as_name_expr().map_or("", |callee| callee.id.as_str());
        let takes_key = matches!(name, "max" | "min" | "sorted");
        let callback = match name {
            "filter" | "map" => Some(0),
            "isinstance" => Some(1),
            _ => None,
        };
        let role = |is_callback| if is_callback { Role::Callback } else { Role::Data };
        self.visit(&mut node.func, Role::Callee);
        for (index, argument) in node.arguments.args.iter_mut().enumerate() {
            self.visit(argument, role(callback == Some(index)));
        }
        for keyword in &mut node.arguments.keywords {
            self.visit(&mut keyword.value, role(takes_key && keyword.arg.as_deref() == Some("key")));
        }
    }

    fn attribute(&mut self, node: &'tree mut ExprAttribute, role: Role) -> Checked {
        let (name, at) = (node.attr.id.clone(), node.attr.start());
        let owner = node.value.as_name_expr().filter(|owner| !self.is_bound(&owner.id));
        let is_of_library = owner.is_some_and(|owner| is_of_library(&owner.id, &name));
        if is_hidden_attribute(&name) {
            return self.refuse(&format!("attribute access '.{name}'"), at, HIDDEN);
        } else if role == Role::Data {
            node.attr.id = Name::new(format!("{FIELD_PREFIX}{name}"));
        } else if !is_of_library && !has(METHODS, &name) {
            let why = match name.as_str() {
                "now" | "today" | "utcnow" => "a formula has no clock, so the time must be one of its inputs".into(),
                _ => {
                    let hint = suggestion(&name, METHODS.iter().copied());
                    format!("a formula can call only the methods of built-in values that change nothing{hint}")
                }
            };
            return self.refuse(&format!("method call '.{name}'"), at, &why);
        } else if let ("format" | "format_map", Expr::StringLiteral(template)) = (name.as_str(), &*node.value)
            && let Some(name) = hidden_field(&literal::string(template, self.source), true)
        {
            return self.refuse(&format!("attribute access '.{name}'"), template.start(), HIDDEN);
        }
        match (is_of_library, &mut *node.value) {
            (true, Expr::Name(owner)) => self.use_library(owner),
            (_, value) => self.visit(value, Role::Data),
        }
        Ok(())
    }

    fn f_string(&mut self, elements: &'tree mut InterpolatedStringElements) {
        for element in elements {
            if let InterpolatedStringElement::Interpolation(field) = element {
                self.visit(&mut field.expression, Role::Data);
                field.format_spec.iter_mut().for_each(|spec| self.f_string(&mut spec.elements));
            }
        }
    }

    fn lambda(&mut self, node: &'tree mut ExprLambda) -> Checked {
        let mut names = FxHashSet::default();
        for parameter in node.parameters.iter().flat_map(|parameters| parameters.iter()) {
            if parameter.default().is_some() {
                return self.refuse("default", parameter.start(), "a formula's lambda takes plain parameters");
            }
            names.insert(parameter.name().id.clone());
        }
        self.enter_scope(names);
        self.visit(&mut node.body, Role::Data);
        Ok(())
    }

    fn comprehension(
        &mut self,
        results: impl IntoIterator<Item = &'tree mut Expr>,
        clauses: &'tree mut [Comprehension],
    ) -> Checked {
        let mut names = FxHashSet::default();
        for clause in &*clauses {
            if clause.is_async {
                return self.refuse("'async for'", clause.start(), "a formula only computes a value");
            }
            self.bind(&clause.target, &mut names)?;
        }
        let outer = self.scope;
        self.enter_scope(names);
        self.visit_all(results);
        for (index, clause) in clauses.iter_mut().enumerate() {
            self.pending.push((&mut clause.iter, Role::Data, if index == 0 { outer } else { self.scope }));
            self.visit_all(&mut clause.ifs);
        }
        Ok(())
    }

    fn bind(&self, target: &Expr, names: &mut FxHashSet<Name>) -> Checked {
        match target {
            Expr::Name(node) => _ = names.insert(node.id.clone()),
            Expr::Starred(node) => self.bind(&node.value, names)?,
            Expr::Tuple(node) => node.elts.iter().try_for_each(|item| self.bind(item, names))?,
            Expr::List(node) => node.elts.iter().try_for_each(|item| self.bind(item, names))?,
            _ => self.refuse("assignment", target.start(), "a formula cannot change its inputs")?,
        }
        Ok(())
    }
}

/// The first attribute in a template of `str.format` that a formula may not read.
fn hidden_field(template: &str, may_nest: bool) -> Option<String> {
    Pieces(template).map_while(Result::ok).filter_map(|piece| piece.field).find_map(|field| {
        let hidden = split_field_name(field.name).ok()?.1.map_while(Result::ok).find_map(|step| match step {
            Step::Attribute(name) if is_hidden_attribute(name) => Some(name.to_owned()),
            _ => None,
        });
        hidden.or_else(|| hidden_field(Some(field.spec).filter(|_| field.nested && may_nest)?, false))
    })
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let (name, most) = (name.chars().take(40).collect::<String>().to_lowercase(), name.len().min(9) / 4);
    let closest = known.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known)).min();
    closest.filter(|(distance, _)| *distance <= most).map_or(String::new(), |(_, it)| format!("; did you mean '{it}'?"))
}
