//! Sorting and look-up, compiled once. Each further sort, and each `collect` into a B-tree, adds
//! about 6 KB to the component.

/// Compared from the left, smallest first.
pub type Rank = [i64; 4];

/// Equal ranks keep their order.
pub fn ranked<T>(items: impl IntoIterator<Item = T>, rank: impl Fn(&T) -> Rank) -> Vec<T> {
    let (mut order, mut slots) = (Vec::new(), Vec::new());
    for item in items {
        order.push((rank(&item), slots.len()));
        slots.push(Some(item));
    }
    order.sort_unstable();
    order.into_iter().filter_map(|(_, at)| slots[at].take()).collect()
}

/// Where each id stands in a list.
pub struct Positions<'a>(Vec<(&'a str, usize)>);

impl<'a> Positions<'a> {
    pub fn of(ids: impl IntoIterator<Item = &'a String>) -> Self {
        let mut sorted: Vec<_> = ids.into_iter().map(String::as_str).zip(0..).collect();
        sorted.sort_unstable();
        Self(sorted)
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.0.binary_search_by_key(&id, |(known, _)| known).ok().map(|found| self.0[found].1)
    }
}
