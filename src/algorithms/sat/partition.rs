//! Disjoint sets, each named by its least member.

pub struct Partition {
    parents: Vec<u32>,
}

impl Partition {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members as u32).collect() }
    }

    pub fn least(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.least(one), self.least(other));
        self.parents[one.max(other)] = one.min(other) as u32;
    }
}
