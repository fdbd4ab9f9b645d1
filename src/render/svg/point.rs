//! Positions and distances in a drawing.

use std::ops::{Add, Mul, Sub};

/// In pixels, from the top left: `y` grows downward.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Point { x, y }
    }

    /// The point at a distance from the origin, in a direction given in radians.
    pub fn polar(distance: f64, angle: f64) -> Self {
        Point::new(distance * angle.cos(), distance * angle.sin())
    }

    /// A quarter turn clockwise round the origin.
    pub fn turned(self) -> Self {
        Point::new(-self.y, self.x)
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}
