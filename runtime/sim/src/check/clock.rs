//! A vector clock: for each thread or warp, the latest of its times that is known to be past.
//!
//! A launch has too many threads to copy such a vector at each synchronisation. This one is an
//! immutable trie, so copies share it, and joining two costs only as much as they differ.

use std::sync::Arc;

const BRANCH_BITS: u32 = 3;
const BRANCHES: usize = 1 << BRANCH_BITS;

#[derive(Clone, Default)]
pub struct Clock(Option<Arc<Node>>);

enum Node {
    Leaf { hash: u64, time: u32 },
    Branch([Clock; BRANCHES]),
}

static EMPTY: Clock = Clock(None);

impl Clock {
    pub fn of(key: u64, time: u32) -> Self {
        Self(Some(Arc::new(Node::Leaf { hash: hash(key), time })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Zero if nothing is known.
    #[inline]
    pub fn time_of(&self, key: u64) -> u32 {
        let (wanted, mut clock, mut depth) = (hash(key), self, 0);
        loop {
            match clock.0.as_deref() {
                Some(Node::Branch(children)) => clock = &children[branch(wanted, depth)],
                Some(&Node::Leaf { hash, time }) if hash == wanted => return time,
                Some(Node::Leaf { .. }) | None => return 0,
            }
            depth += 1;
        }
    }

    pub fn join(&mut self, other: &Self) {
        if !other.is_empty() && !self.is(other) {
            *self = self.union(other, 0);
        }
    }

    pub fn joined(&self, other: &Self) -> Self {
        self.union(other, 0)
    }

    fn union(&self, other: &Self, depth: u32) -> Self {
        match (self.0.as_deref(), other.0.as_deref()) {
            (None, _) => return other.clone(),
            (_, None) => return self.clone(),
            _ if self.is(other) => return self.clone(),
            (
                Some(Node::Leaf { hash, time }),
                Some(Node::Leaf { hash: other_hash, time: other_time }),
            ) if hash == other_hash => {
                return if time > other_time { self } else { other }.clone();
            }
            _ => {}
        }
        let children = std::array::from_fn(|it| {
            self.child(it, depth).union(other.child(it, depth), depth + 1)
        });
        let is_unchanged = |clock: &&Self| match clock.0.as_deref() {
            Some(Node::Branch(own)) => own.iter().zip(&children).all(|(a, b)| a.is(b)),
            Some(Node::Leaf { .. }) | None => false,
        };
        [other, self]
            .into_iter()
            .find(is_unchanged)
            .cloned()
            .unwrap_or_else(|| Self(Some(Arc::new(Node::Branch(children)))))
    }

    /// A leaf counts as a branch with itself as the only child.
    fn child(&self, index: usize, depth: u32) -> &Self {
        match self.0.as_deref() {
            Some(Node::Branch(children)) => &children[index],
            Some(&Node::Leaf { hash, .. }) if branch(hash, depth) == index => self,
            Some(Node::Leaf { .. }) | None => &EMPTY,
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

/// One to one, as the factor is odd.
fn hash(key: u64) -> u64 {
    key.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn branch(hash: u64, depth: u32) -> usize {
    hash.rotate_left(BRANCH_BITS * (depth + 1)) as usize % BRANCHES
}

#[cfg(test)]
mod tests {
    use super::Clock;

    #[test]
    fn joins_agree_with_plain_vectors() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut clocks = vec![(Clock::default(), [0; 200]); 6];
        for _ in 0..2000 {
            let (key, time) = (random.usize(..200), random.u32(1..1000));
            let (other, plain_other) = clocks[random.usize(..6)].clone();
            let (clock, plain) = &mut clocks[random.usize(..6)];
            clock.join(&Clock::of(key as u64, time).joined(&other));
            *plain = std::array::from_fn(|it| {
                plain[it].max(plain_other[it]).max(if it == key { time } else { 0 })
            });
            assert!((0..200).all(|it| clock.time_of(it as u64) == plain[it]));
        }
    }
}
