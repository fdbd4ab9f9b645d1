//! The sites that a symmetry ties together.

use super::cannot;
use super::draft::ClueGroup;
use super::givens::{ClueSite, StartingGiven, size_of_grid};
use super::symmetry::{BoardCell, Symmetry};
use crate::eval::{Eval, Valued};
use crate::value::Lattice;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

type ByPlace<T> = IndexMap<Vec<BoardCell>, T, FxBuildHasher>;

struct Orbit {
    /// For each of its places that has sites, those sites.
    places: ByPlace<ClueGroup>,
    /// How many places it has, with or without sites.
    size: usize,
}

#[derive(Default)]
pub struct Orbits {
    orbits: Vec<Orbit>,
    /// The sites that are tied to no other.
    loose: Vec<usize>,
}

impl Orbits {
    pub fn new(
        eval: &Eval,
        sites: &[ClueSite],
        symmetry: Symmetry,
        starts: &[StartingGiven],
    ) -> Valued<Self> {
        // A random start may have no place for a clue at all, which is symmetric enough.
        if symmetry == Symmetry::None || sites.is_empty() {
            return Ok(Orbits { orbits: Vec::new(), loose: (0..sites.len()).collect() });
        }
        let refuse = |why: &str, help: &str| cannot(eval.program.loaded.fallback(), why).help(help);
        let board = starts.iter().find_map(|start| size_of_grid(&start.value));
        let board = board.filter(|_| sites.iter().any(|site| !site.cells.is_empty())).ok_or_else(|| {
            refuse(
                "these clues have no places on a board, so they can have no symmetry",
                "in [generate], start one given as a grid, and let `for` or `at` give cells",
            )
        })?;
        // The other motions of a rectangle would distort these cells.
        match eval.program.loaded.lattice() {
            Lattice::Squares => {}
            Lattice::Hexagons if symmetry == Symmetry::HalfTurn => {}
            _ => {
                let help = "choose half-turn for hexagons, or leave out --symmetry";
                return Err(refuse("this symmetry needs square cells", help).into());
            }
        }
        if symmetry.needs_square() && board.height != board.width {
            return Err(
                refuse("this symmetry needs a square board", "choose half-turn, mirror or flip").into()
            );
        }
        let mut loose = Vec::new();
        let mut orbits = ByPlace::<Orbit>::default();
        for (at, site) in sites.iter().enumerate() {
            if site.cells.is_empty() {
                loose.push(at);
                continue;
            }
            let images = symmetry.images(&site.cells, board);
            let new = || Orbit { places: ByPlace::default(), size: images.len() };
            let orbit = orbits.entry(images[0].clone()).or_insert_with(new);
            orbit.places.entry(Symmetry::None.representative(&site.cells, board)).or_default().push(at);
        }
        Ok(Orbits { orbits: orbits.into_values().collect(), loose })
    }

    /// Sites that stay or go together.
    pub fn groups(&self) -> Vec<ClueGroup> {
        let tied = self.orbits.iter().map(|orbit| orbit.places.values().flatten().copied().collect());
        self.loose.iter().map(|&at| vec![at]).chain(tied).collect()
    }

    /// For each orbit, the sites at each of its places.
    pub fn places(&self) -> impl Iterator<Item = impl Iterator<Item = &ClueGroup>> {
        self.orbits.iter().map(|orbit| orbit.places.values())
    }

    /// Whether some sites fill each orbit that they are in.
    pub fn is_whole(&self, sites: &[usize]) -> bool {
        self.orbits.iter().all(|orbit| {
            let filled =
                orbit.places.values().filter(|place| place.iter().any(|at| sites.contains(at))).count();
            filled == 0 || filled == orbit.size
        })
    }
}
