//! Which variable to decide next: the one most active in recent conflicts (VSIDS, from Chaff).

use crate::model::Var;

const ABSENT: u32 = u32::MAX;

pub struct Order {
    heap: Vec<(f64, Var)>,
    places: Vec<u32>,
    activity: Vec<f64>,
    step: f64,
}

impl Order {
    /// The variables start in the order given.
    pub fn new(words: usize, vars: &[Var]) -> Self {
        let mut order =
            Order { heap: Vec::new(), places: vec![ABSENT; words], activity: vec![0.0; words], step: 1.0 };
        for (at, &var) in vars.iter().enumerate() {
            order.activity[var.index()] = 0.5 / (at + 1) as f64;
            order.insert(var);
        }
        order
    }

    #[inline]
    pub fn insert(&mut self, var: Var) {
        if self.places[var.index()] == ABSENT {
            self.heap.push((self.activity[var.index()], var));
            self.rise(self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn bump(&mut self, var: Var) {
        self.activity[var.index()] += self.step;
        let place = self.places[var.index()];
        if place != ABSENT {
            self.heap[place as usize].0 = self.activity[var.index()];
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

    /// The most active variable that is wanted. The others before it leave the heap.
    pub fn best(&mut self, mut is_wanted: impl FnMut(Var) -> bool) -> Option<Var> {
        loop {
            let var = self.heap.first()?.1;
            if is_wanted(var) {
                return Some(var);
            }
            self.places[var.index()] = ABSENT;
            self.heap.swap_remove(0);
            self.sink();
        }
    }

    #[inline]
    fn place(&mut self, at: usize, item: (f64, Var)) {
        self.heap[at] = item;
        self.places[item.1.index()] = at as u32;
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
