//! Many short lists in one allocation, which cannot change once they are made.

/// An item, and the list that it belongs in.
#[derive(Clone, Copy)]
pub struct Listed<T> {
    pub list: u32,
    pub item: T,
}

pub struct PackedLists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> PackedLists<T> {
    /// Each list keeps its items in the order given.
    pub fn new(count: usize, listed: &[Listed<T>]) -> Self {
        // A counting sort, in which the start of the next list serves as each list's cursor.
        let mut starts = vec![0u32; count + 2];
        for entry in listed {
            starts[entry.list as usize + 2] += 1;
        }
        for at in 1..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut items: Vec<T> = listed.iter().map(|entry| entry.item).collect();
        for entry in listed {
            let cursor = &mut starts[entry.list as usize + 1];
            items[*cursor as usize] = entry.item;
            *cursor += 1;
        }
        starts.pop();
        PackedLists { starts, items }
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// What would make these lists again.
    pub fn unpacked(&self) -> Vec<Listed<T>> {
        let mut listed = Vec::with_capacity(self.items.len());
        for list in 0..self.starts.len() - 1 {
            listed.extend(self.get(list).iter().map(|&item| Listed { list: list as u32, item }));
        }
        listed
    }
}
