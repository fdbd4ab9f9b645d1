//! What to decide next: the item most active in recent conflicts (VSIDS, from Chaff).

const ABSENT: u32 = u32::MAX;

pub struct Order {
    heap: Vec<(f64, u32)>,
    places: Vec<u32>,
    activity: Vec<f64>,
    step: f64,
}

impl Order {
    /// The items are numbers below `count`, and start in that order.
    pub fn new(count: usize) -> Self {
        let activity: Vec<f64> = (1..=count).map(|rank| 0.5 / rank as f64).collect();
        let heap = activity.iter().copied().zip(0..).collect();
        Order { heap, places: (0..count as u32).collect(), activity, step: 1.0 }
    }

    #[inline]
    pub fn insert(&mut self, item: u32) {
        if self.places[item as usize] == ABSENT {
            self.heap.push((self.activity[item as usize], item));
            self.rise(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, item: u32) {
        self.activity[item as usize] += self.step;
        let place = self.places[item as usize];
        if place != ABSENT {
            self.heap[place as usize].0 = self.activity[item as usize];
            self.rise(place as usize);
        }
    }

    pub fn decay(&mut self, factor: f64) {
        self.step /= factor;
        if self.step > 1e100 {
            let all = self.activity.iter_mut().chain(self.heap.iter_mut().map(|item| &mut item.0));
            all.chain([&mut self.step]).for_each(|activity| *activity *= 1e-100);
        }
    }

    /// The most active item that is wanted. The others before it leave the heap.
    pub fn best(&mut self, mut is_wanted: impl FnMut(u32) -> bool) -> Option<u32> {
        loop {
            let item = self.heap.first()?.1;
            if is_wanted(item) {
                return Some(item);
            }
            self.places[item as usize] = ABSENT;
            self.heap.swap_remove(0);
            self.sink();
        }
    }

    #[inline]
    fn place(&mut self, at: usize, item: (f64, u32)) {
        self.heap[at] = item;
        self.places[item.1 as usize] = at as u32;
    }

    fn rise(&mut self, mut at: usize) {
        let item = self.heap[at];
        while at > 0 && self.heap[(at - 1) / 2].0 < item.0 {
            self.place(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.place(at, item);
    }

    fn sink(&mut self) {
        let Some(&item) = self.heap.first() else { return };
        let mut at = 0;
        while let Some(left) = self.heap.get(2 * at + 1) {
            let child =
                2 * at + 1 + usize::from(self.heap.get(2 * at + 2).is_some_and(|right| right.0 > left.0));
            if self.heap[child].0 <= item.0 {
                break;
            }
            self.place(at, self.heap[child]);
            at = child;
        }
        self.place(at, item);
    }
}
