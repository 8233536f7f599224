//! The ways in which control can leave a statement.

use std::ops::BitOr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) struct Behaviour(u8);

impl Behaviour {
    pub(in super::super) const NONE: Self = Self(0);
    pub(in super::super) const NEXT: Self = Self(1);
    pub(in super::super) const RETURN: Self = Self(2);
    pub(in super::super) const BREAK: Self = Self(4);
    pub(in super::super) const CONTINUE: Self = Self(8);

    /// Whether it has any of `others`.
    pub(in super::super) fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Of one statement followed by another.
    pub(in super::super) fn then(self, next: Self) -> Self {
        if self.has(Self::NEXT) { self.without(Self::NEXT) | next } else { self }
    }

    /// Of a `switch` whose cases behave so.
    pub(in super::super) fn of_switch(self) -> Self {
        if self.has(Self::BREAK) { self.without(Self::BREAK) | Self::NEXT } else { self }
    }

    /// Of a loop whose body behaves so.
    pub(in super::super) fn of_loop(self, continuing: Self) -> Self {
        let all = if self.has(Self::NEXT | Self::CONTINUE) { self | continuing } else { self };
        all.without(Self::NEXT | Self::CONTINUE).of_switch()
    }
}

impl BitOr for Behaviour {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
