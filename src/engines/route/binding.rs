//! Terms as they stand for one value of the registers, which the planes engine can then evaluate on the whole board.

use crate::language::rules::{Atom, Comparison, Expr, Needs, Value};
use crate::meaning::{Registers, Scene};

/// An expression with the registers' values written into it.
pub fn with_registers(scene: &Scene, expr: &Expr, registers: Registers) -> Expr {
    let slot = |register: &usize| scene.problem.registers[*register];
    match expr {
        _ if !expr.needs().any(Needs::REGISTERS) => expr.clone(),
        Expr::Atom(Atom::Register(register)) => Expr::Constant(Value::Int(slot(register).get(registers))),
        Expr::Member(number, set) => {
            let number = with_registers(scene, number, registers);
            let members =
                (slot(set).low..=slot(set).high).map(Value::Int).filter(|one| slot(set).contains(registers, one));
            let is_one = |one| Expr::Compare(Comparison::Equal, Box::new([number.clone(), Expr::Constant(one)]));
            members.map(is_one).fold(Expr::FALSE, |others, one| Expr::Or(Box::new([others, one])))
        }
        _ => expr.with_parts(&mut |part| with_registers(scene, part, registers)),
    }
}
