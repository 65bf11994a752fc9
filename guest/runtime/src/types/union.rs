//! `int | str`.

use super::generic_alias::{GenericAlias, spell, substitute, variables_in};
use super::sequence::Sequence;
use super::set::Set;
use super::singletons::NONE_TYPE;
use crate::ops::BinaryOp;
use crate::prelude::*;

#[derive(Trace)]
pub struct Union {
    pub members: Ref<Tuple>,
}

payload!(Union, UNION);

pub static UNION: ClassDef =
    ClassDef::new::<Union>("types.UnionType").methods(&[UnionMethods::TABLE, UnionOperators::TABLE]);

/// What an operand of `|` adds to a union, if it can be part of one.
fn members_of(hint: &Value) -> Option<Vec<Value>> {
    if hint.is_none() {
        Some(vec![NONE_TYPE.get().into_value()])
    } else if hint.downcast::<Class>().is_some() || hint.downcast::<GenericAlias>().is_some() {
        Some(vec![hint.clone()])
    } else {
        hint.exact::<Union>().map(|union| union.members.to_vec())
    }
}

fn join(left: &Value, right: &Value) -> PyResult {
    let (Some(members), Some(more)) = (members_of(left), members_of(right)) else { return Ok(Value::NOT_IMPLEMENTED) };
    let (known, members) = (members.len(), List::new(members));
    for member in more {
        if members.find(&member, 0..known)?.is_none() {
            members.push(member);
        }
    }
    Ok(if members.len() == known {
        left.clone()
    } else {
        Ref::new(Union { members: Tuple::new(members.take()) }).into()
    })
}

// `type` and generic aliases have these too.
#[natives("type")]
impl UnionOperators {
    fn __or__(this: &Value, other: &Value) -> PyResult {
        join(this, other)
    }

    fn __ror__(this: &Value, other: &Value) -> PyResult {
        join(other, this)
    }
}

#[natives("UnionType")]
impl UnionMethods {
    fn __repr__(this: &Ref<Union>) -> PyResult<String> {
        let spell_member = |member: &Value| match member.downcast::<Class>() {
            Some(class) if class.is(&NONE_TYPE) => Ok("None".into()),
            _ => spell(member),
        };
        Ok(this.members.iter().map(spell_member).collect::<PyResult<Vec<_>>>()?.join(" | "))
    }

    fn __eq__(this: &Ref<Union>, other: &Value) -> PyResult {
        let Some(other) = other.exact::<Union>() else { return Ok(Value::NOT_IMPLEMENTED) };
        let (this, other) = (Set::of(this.members.as_value())?, Set::of(other.members.as_value())?);
        ops::compare(Comparison::Eq, this.as_value(), other.as_value())
    }

    fn __hash__(this: &Ref<Union>) -> PyResult<i64> {
        let members = Set::frozen();
        members.update(this.members.as_value())?;
        members.as_value().hash()
    }

    fn __getitem__(this: &Ref<Union>, key: &Value) -> PyResult {
        let mut members = substitute(this.as_value(), key)?.iterate()?;
        let first = members.next().transpose()?.unwrap_or_default();
        members.try_fold(first, |union, member| ops::binary(BinaryOp::Or, &union, &member?))
    }

    #[getter]
    fn __args__(this: &Ref<Union>) -> Value {
        this.members.to_value()
    }

    #[getter]
    fn __parameters__(this: &Ref<Union>) -> PyResult<Ref<Tuple>> {
        variables_in(&this.members)
    }
}
