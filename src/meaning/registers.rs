//! The traveller's registers, packed into one word.

use crate::base::error::{Diagnostic, Result};
use crate::base::limits::{MAX_REGISTER_BITS, MAX_REGISTER_VALUES};
use crate::language::rules::{Change, Register, Value};

/// The contents of every register. All zeros has each at its low end, or empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Registers(pub u64);

/// Where one register lies in the word. An integer is stored less its low end; a set has a bit for
/// each member, from its low end up.
#[derive(Clone, Copy, Debug)]
pub struct RegisterSlot {
    pub is_set: bool,
    pub low: i64,
    pub high: i64,
    pub shift: u32,
    pub width: u32,
}

impl RegisterSlot {
    /// The slot for a register with this range, just above the `shift` bits that others hold.
    pub fn new(register: &Register, [low, high]: [i64; 2], shift: u32) -> Result<Self> {
        let refuse = |message: String, hint: String| {
            let error = Diagnostic::error(message).label(register.span, format!("this is {low}..{high}"));
            Err(error.hint(hint).into())
        };
        let (name, is_set) = (&register.name, register.is_set);
        let size = if high < low { 0 } else { high.abs_diff(low).saturating_add(1) };
        if size == 0 && !is_set {
            let hint = "the low end must not exceed the high end".into();
            return refuse(format!("the register `{name}` has no values"), hint);
        }
        if size > MAX_REGISTER_VALUES {
            let hint = format!("a register has at most {MAX_REGISTER_VALUES} values");
            return refuse(format!("the register `{name}` has too many values"), hint);
        }
        let width = if is_set { size } else { size.next_power_of_two().ilog2().into() };
        if u64::from(shift) + width > MAX_REGISTER_BITS.into() {
            let hint = format!("all registers share {MAX_REGISTER_BITS} bits, and a set takes one for each member");
            return refuse(format!("there is no room for the register `{name}`"), hint);
        }
        Ok(Self { is_set, low, high, shift, width: width as u32 })
    }

    /// The bits of the word that this register holds.
    pub fn mask(self) -> u64 {
        (!u64::MAX.unbounded_shl(self.width)).unbounded_shl(self.shift)
    }

    /// The value of an integer register.
    #[inline]
    pub fn get(self, registers: Registers) -> i64 {
        self.low + (registers.0 & self.mask()).unbounded_shr(self.shift) as i64
    }

    /// Whether a set register holds a number.
    pub fn contains(self, registers: Registers, number: &Value) -> bool {
        self.member_bit(number).is_some_and(|bit| registers.0 & bit != 0)
    }

    /// The members of a set register, from the lowest.
    pub fn members(self, registers: Registers) -> impl Iterator<Item = i64> {
        (self.low..=self.high).filter(move |&number| self.contains(registers, &Value::Int(number)))
    }

    fn offset(self, number: i64) -> Option<u64> {
        (self.low..=self.high).contains(&number).then(|| number.abs_diff(self.low))
    }

    fn member_bit(self, number: &Value) -> Option<u64> {
        Some(1 << (u64::from(self.shift) + self.offset(number.to_int()?)?))
    }

    /// The registers after a change to this one, unless that leaves its range.
    #[inline]
    pub fn changed(self, registers: Registers, change: Change, amount: &Value) -> Option<Registers> {
        let value = match (self.is_set, change) {
            (true, Change::Subtract) => return Some(Registers(registers.0 & !self.member_bit(amount).unwrap_or(0))),
            (true, _) => return Some(Registers(registers.0 | self.member_bit(amount)?)),
            (false, Change::Assign) => amount.to_int()?,
            (false, Change::Add) => self.get(registers).checked_add(amount.to_int()?)?,
            (false, Change::Subtract) => self.get(registers).checked_sub(amount.to_int()?)?,
        };
        Some(Registers(registers.0 & !self.mask() | self.offset(value)?.unbounded_shl(self.shift)))
    }
}
