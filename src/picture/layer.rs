//! The keys of `[draw]`. `docs/pictures.md` says what each draws.

use super::{BoardSide, Circle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawLayer {
    Board,
    Outside,
    Lines,
    Compact,
    Dots,
    Tint,
    Colors,
    Pieces,
    Shade,
    Walls,
    Values,
    Clues,
    Clusters,
    Notes,
    Shapes,
    Borders,
    Regions,
    Cages,
    Outline,
    Circles(Circle),
    Bands,
    Arrows,
    Paths,
    Loop,
    Links,
    Signs,
    Strokes,
    SmallDots(Circle),
    Pointers,
    Margin(BoardSide),
    Nodes,
    NodeColors,
    Edges,
    Rules,
    Titled,
}

impl DrawLayer {
    /// Whether its places are those of square cells.
    pub fn needs_squares(self) -> bool {
        matches!(
            self,
            DrawLayer::Shapes | DrawLayer::SmallDots(_) | DrawLayer::Pointers | DrawLayer::Margin(_)
        )
    }

    pub fn named(key: &str) -> Option<Self> {
        Some(match key {
            "board" => DrawLayer::Board,
            "outside" => DrawLayer::Outside,
            "lines" => DrawLayer::Lines,
            "compact" => DrawLayer::Compact,
            "dots" => DrawLayer::Dots,
            "tint" => DrawLayer::Tint,
            "colors" => DrawLayer::Colors,
            "pieces" => DrawLayer::Pieces,
            "shade" => DrawLayer::Shade,
            "walls" => DrawLayer::Walls,
            "values" => DrawLayer::Values,
            "clues" => DrawLayer::Clues,
            "notes" => DrawLayer::Notes,
            "regions" => DrawLayer::Regions,
            "cages" => DrawLayer::Cages,
            "outline" => DrawLayer::Outline,
            "white" => DrawLayer::Circles(Circle::White),
            "gray" => DrawLayer::Circles(Circle::Gray),
            "black" => DrawLayer::Circles(Circle::Black),
            "bands" => DrawLayer::Bands,
            "arrows" => DrawLayer::Arrows,
            "paths" => DrawLayer::Paths,
            "loop" => DrawLayer::Loop,
            "links" => DrawLayer::Links,
            "signs" => DrawLayer::Signs,
            "clusters" => DrawLayer::Clusters,
            "shapes" => DrawLayer::Shapes,
            "borders" => DrawLayer::Borders,
            "strokes" => DrawLayer::Strokes,
            "white_dots" => DrawLayer::SmallDots(Circle::White),
            "black_dots" => DrawLayer::SmallDots(Circle::Black),
            "pointers" => DrawLayer::Pointers,
            "top" => DrawLayer::Margin(BoardSide::Top),
            "bottom" => DrawLayer::Margin(BoardSide::Bottom),
            "left" => DrawLayer::Margin(BoardSide::Left),
            "right" => DrawLayer::Margin(BoardSide::Right),
            "nodes" => DrawLayer::Nodes,
            "node_colors" => DrawLayer::NodeColors,
            "edges" => DrawLayer::Edges,
            "rules" => DrawLayer::Rules,
            "titled" => DrawLayer::Titled,
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_key_that_a_file_may_have_is_drawn() {
        for key in crate::file::DRAW_KEYS {
            assert!(super::DrawLayer::named(key).is_some(), "{key}");
        }
    }
}
