//! What to decide next: the item most active in recent conflicts (VSIDS, from Chaff).

const ABSENT: u32 = u32::MAX;
const RESCALE_AT: f64 = 1e100;

#[derive(Clone, Copy)]
struct Ranked {
    activity: f64,
    item: u32,
}

pub struct Order {
    /// A binary heap with the most active item on top.
    heap: Vec<Ranked>,
    places: Vec<u32>,
    activity: Vec<f64>,
    /// What a bump adds. It grows, which is the same as letting all activities decay.
    step: f64,
}

impl Order {
    /// The items are numbers below `count`, and start in that order.
    pub fn new(count: usize) -> Self {
        let activity: Vec<f64> = (1..=count).map(|rank| 0.5 / rank as f64).collect();
        let heap = activity.iter().zip(0..).map(|(&activity, item)| Ranked { activity, item }).collect();
        Order { heap, places: (0..count as u32).collect(), activity, step: 1.0 }
    }

    pub fn activity(&self, item: u32) -> f64 {
        self.activity[item as usize]
    }

    #[inline]
    pub fn insert(&mut self, item: u32) {
        if self.places[item as usize] == ABSENT {
            self.heap.push(Ranked { activity: self.activity[item as usize], item });
            self.rise(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, item: u32) {
        self.activity[item as usize] += self.step;
        let place = self.places[item as usize];
        if place != ABSENT {
            self.heap[place as usize].activity = self.activity[item as usize];
            self.rise(place as usize);
        }
    }

    pub fn decay(&mut self, factor: f64) {
        self.step /= factor;
        if self.step > RESCALE_AT {
            for activity in
                self.activity.iter_mut().chain(self.heap.iter_mut().map(|ranked| &mut ranked.activity))
            {
                *activity /= RESCALE_AT;
            }
            self.step /= RESCALE_AT;
        }
    }

    /// The most active item that is wanted. The others before it leave the heap.
    pub fn best(&mut self, mut is_wanted: impl FnMut(u32) -> bool) -> Option<u32> {
        loop {
            let item = self.heap.first()?.item;
            if is_wanted(item) {
                return Some(item);
            }
            self.places[item as usize] = ABSENT;
            self.heap.swap_remove(0);
            self.sink();
        }
    }

    #[inline]
    fn place(&mut self, at: usize, ranked: Ranked) {
        self.heap[at] = ranked;
        self.places[ranked.item as usize] = at as u32;
    }

    fn rise(&mut self, mut at: usize) {
        let rising = self.heap[at];
        while at > 0 && self.heap[(at - 1) / 2].activity < rising.activity {
            self.place(at, self.heap[(at - 1) / 2]);
            at = (at - 1) / 2;
        }
        self.place(at, rising);
    }

    fn sink(&mut self) {
        let Some(&sinking) = self.heap.first() else { return };
        let mut at = 0;
        while let Some(left) = self.heap.get(2 * at + 1) {
            let is_right = self.heap.get(2 * at + 2).is_some_and(|right| right.activity > left.activity);
            let child = 2 * at + 1 + usize::from(is_right);
            if self.heap[child].activity <= sinking.activity {
                break;
            }
            self.place(at, self.heap[child]);
            at = child;
        }
        self.place(at, sinking);
    }
}
