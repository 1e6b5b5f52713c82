//! A vector clock: for each thread or warp, the latest of its times that is known to be past.
//!
//! A launch has too many threads to copy such a vector at each synchronisation. This one is an
//! immutable trie, so copies share it, and joining two costs only as much as they differ.

use std::sync::Arc;

const BRANCH_BITS: u32 = 3;
const BRANCHES: usize = 1 << BRANCH_BITS;

#[derive(Clone, Default)]
pub struct Clock {
    times: Trie,
    /// A key and a time, such that any clock which knows that much knows all that this one does.
    /// So a lock passes from thread to thread with no walk over their clocks.
    witness: Option<(u64, u32)>,
}

#[derive(Clone, Default)]
struct Trie(Option<Arc<Node>>);

enum Node {
    Leaf { hash: u64, time: u32 },
    Branch([Trie; BRANCHES]),
}

static EMPTY: Trie = Trie(None);

impl Clock {
    /// This clock as the whole knowledge of `key` at `time`, which must reach others in no other way.
    pub fn as_known_to(&self, key: u64, time: u32) -> Self {
        let own = Trie(Some(Arc::new(Node::Leaf { hash: hash(key), time })));
        Self { times: self.times.union(&own, 0), witness: Some((key, time)) }
    }

    pub fn is_empty(&self) -> bool {
        self.times.0.is_none()
    }

    /// Zero if nothing is known.
    #[inline]
    pub fn time_of(&self, key: u64) -> u32 {
        let (wanted, mut trie, mut depth) = (hash(key), &self.times, 0);
        loop {
            match trie.0.as_deref() {
                Some(Node::Branch(children)) => trie = &children[branch(wanted, depth)],
                Some(&Node::Leaf { hash, time }) if hash == wanted => return time,
                Some(Node::Leaf { .. }) | None => return 0,
            }
            depth += 1;
        }
    }

    pub fn join(&mut self, other: &Self) {
        if self.plainly_includes(other) {
            return;
        }
        if other.plainly_includes(self) {
            return self.clone_from(other);
        }
        let times = self.times.union(&other.times, 0);
        let same = [&*self, other].into_iter().find(|it| it.times.is(&times));
        *self = Self { witness: same.and_then(|it| it.witness), times };
    }

    fn plainly_includes(&self, other: &Self) -> bool {
        other.is_empty() || other.witness.is_some_and(|(key, time)| self.time_of(key) >= time)
    }
}

impl Trie {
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
        for time in 1..2000 {
            let (index, key) = (random.usize(..6), random.usize(..200));
            let (other, plain_other) = clocks[random.usize(..6)].clone();
            let (clock, plain) = &mut clocks[index];
            clock.join(&other);
            *plain = std::array::from_fn(|it| plain[it].max(plain_other[it]));
            // Each clock has keys of its own.
            if key % 6 == index {
                (*clock, plain[key]) = (clock.as_known_to(key as u64, time), time);
            }
            assert!((0..200).all(|it| clock.time_of(it as u64) == plain[it]));
        }
    }
}
